"""The compiled module, from host/python/. It is private."""

from collections.abc import Callable, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from pqaccel._arguments import Form

_Source = bytes | Callable[[int], bytes]
_Destination = bytes | Callable[[bytes], None]

__version__: str
max_key_file_bytes: int

def install_root() -> bytes: ...
def caution(scheme: str, /) -> str: ...
def aes_ctr(key: bytes, iv: bytes, data: bytes, /) -> bytes: ...
def printable(text: bytes, /) -> str: ...
def op_named(name: str, /) -> int: ...
def result_bytes(scheme: str, op: int, /) -> int: ...
def needs_coins(op: int, /) -> bool: ...
def serialize_signature(scheme: str, signature: bytes, /) -> bytes: ...
def parse_signature(scheme: str, file: bytes, /) -> bytes: ...
def as_column(values: object, /) -> tuple[bytes, ...] | None:
    """A list or a tuple of bytes as a tuple, and anything else as None."""

@final
class Key:
    """Unlike the public Key it can be pickled, for the way to a worker and back."""

    @staticmethod
    def parse(file: bytes, name: str, passphrase: bytes | None, /) -> Key: ...
    @staticmethod
    def from_raw(scheme: str, raw: bytes, secret: bool, /) -> Key: ...
    @property
    def scheme(self) -> str: ...
    @property
    def is_secret(self) -> bool: ...
    def raw(self) -> bytes: ...
    def expanded(self) -> bytes: ...
    def convert(self, scheme: str, /) -> Key: ...
    def public_key(self) -> Key: ...
    def serialize(self, passphrase: bytes | None, /) -> bytes: ...
    def save(self, path: bytes, overwrite: bool, passphrase: bytes | None, /) -> None: ...
    def equals(self, other: Key, /) -> bool: ...

@final
class Samples:
    """It must not outlive its session."""

    @property
    def columns(self) -> int: ...
    @property
    def block_yield(self) -> float: ...
    def draw(
        self,
        samples: NDArray[np.int32],
        centers: NDArray[np.float64] | None,
        sigmas: NDArray[np.float64] | None,
        syndromes: NDArray[np.int64] | None,
        /,
    ) -> None: ...
    def histogram(self, first_block: int, blocks: int, limit: int, /) -> tuple[bytes, bytes]:
        """Values (int32) and counts (int64) of the first `limit` samples of these blocks."""

@final
class Session:
    """The C++ Accelerator."""

    def __init__(
        self,
        backend: str,
        api: str,
        xclbin: bytes,
        devices: Sequence[int],
        threads: int,
        check: bool,
        timeout: float,
        on_warning: Callable[[str], None],
        repeat_warnings: bool,
        /,
    ) -> None: ...
    def resume(self, seed: bytes | None, number: int, /) -> None: ...
    def take_numbers(self, count: int, /) -> int: ...
    def close(self) -> None: ...
    def run(
        self,
        op: int,
        keys: str | Key | tuple[Key, ...],
        count: int,
        columns: tuple[tuple[bytes, ...], ...],
        form: Form | None,
        first: int,
        /,
    ) -> Any:
        """A list for each output, or a bytearray of verdicts, for `count` items from `first`.

        There is a column for each input, and maybe one of contexts. keygen's `keys` is the scheme.
        """

    def sign_file(self, key: Key, source: _Source, form: Form, /) -> bytes: ...
    def verify_file(self, key: Key, source: _Source, signature: bytes, form: Form, /) -> bool: ...
    def encrypt_file(self, key: Key, source: _Source, to: _Destination, force: bool, /) -> None: ...
    def decrypt_file(self, key: Key, source: _Source, to: _Destination, force: bool, /) -> None: ...
    def sample(
        self,
        sampler: str,
        prng: str,
        sigma: float | None,
        center: float | None,
        sigma_min: float | None,
        precision: int | None,
        eta: int | None,
        out: NDArray[np.int32],
        /,
    ) -> None: ...
    def samples(
        self,
        sampler: str,
        prng: str,
        sigma: float | None,
        center: float | None,
        sigma_min: float | None,
        precision: int | None,
        eta: int | None,
        centers: bool,
        sigmas: bool,
        modulus: int | None,
        base: int | None,
        /,
    ) -> Samples: ...
    def polymul(
        self,
        a: NDArray[np.integer[Any]],
        b: NDArray[np.integer[Any]],
        modulus: int,
        multiplier: str,
        products: NDArray[np.int32],
        /,
    ) -> None: ...
