"""The compiled module, from host/python/. It is private."""

from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

__version__: str
max_key_file_bytes: int

class DeviceError(RuntimeError): ...

def install_root() -> bytes: ...
def caution(scheme: str, /) -> str: ...
def aes_ctr(key: bytes, iv: bytes, data: bytes, /) -> bytes: ...
def result_bytes(scheme: str, op: str, /) -> int: ...
def needs_coins(op: str, /) -> bool: ...

@final
class Key:
    """Unlike the public Key it can be pickled, for the way to a worker and back."""

    @staticmethod
    def parse(file: bytes, name: bytes, passphrase: bytes | None, /) -> Key: ...
    @staticmethod
    def from_raw(scheme: str, raw: bytes, secret: bool, /) -> Key: ...
    @property
    def scheme(self) -> str: ...
    @property
    def is_secret(self) -> bool: ...
    def raw(self) -> bytes: ...
    def public_key(self) -> Key: ...
    def serialize(self, passphrase: bytes | None, /) -> bytes: ...
    def save(self, path: bytes, overwrite: bool, passphrase: bytes | None, /) -> None: ...
    def equals(self, other: Key, /) -> bool: ...

@final
class Stream:
    """The samples of the call with this number, under the session's seed or a fresh one."""

    def __init__(
        self,
        session: Session,
        number: int,
        sampler: str,
        prng: str,
        sigma: float | None = None,
        center: float | None = None,
        sigma_min: float | None = None,
        precision: int | None = None,
        eta: int | None = None,
        modulus: int | None = None,
        base: int | None = None,
        has_centers: bool = False,
        has_sigmas: bool = False,
        has_syndromes: bool = False,
    ) -> None: ...
    @property
    def columns(self) -> int: ...
    @property
    def notice(self) -> str: ...
    @property
    def block_yield(self) -> float: ...

@final
class Session:
    def __init__(
        self,
        backend: str,
        api: str,
        xclbin: bytes,
        devices: Sequence[int],
        threads: int,
        check: bool,
        timeout: float,
    ) -> None: ...
    def set_seed(self, seed: bytes | None) -> None: ...
    def close(self) -> None: ...
    def run(
        self,
        scheme: str,
        op: str,
        key: Key | None,
        context: bytes,
        number: int,
        first: int,
        count: int,
        columns: tuple[tuple[bytes | Key, ...], ...],
    ) -> tuple[list[list[Any]], bytes]:
        """Outputs and verdicts for `count` items from `first`, in a batch numbered from `number`.

        There is a column for each input, and without `key` one of keys.
        """

    def sample(
        self,
        stream: Stream,
        centers: NDArray[np.float64] | None,
        sigmas: NDArray[np.float64] | None,
        syndromes: NDArray[np.int64] | None,
        samples: NDArray[np.int32],
    ) -> None: ...
    def histogram(
        self, stream: Stream, first_block: int, blocks: int, limit: int
    ) -> tuple[bytes, bytes]:
        """Values (int32) and counts (int64) of the first `limit` samples of these blocks."""

    def polymul(
        self,
        a: NDArray[np.integer[Any]],
        b: NDArray[np.integer[Any]],
        modulus: int,
        multiplier: str,
        products: NDArray[np.int32],
    ) -> None: ...
