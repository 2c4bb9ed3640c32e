"""What an Accelerator and a Cluster share: options, numbering, and the schemes' operations."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from pqaccel import _native
from pqaccel._arguments import (
    BytesLike,
    Form,
    byte_string,
    byte_strings,
    form,
    integer,
    real,
    small_integer,
    text,
    warn,
)
from pqaccel._keys import Key, KeyPair
from pqaccel._secret import Secret, Secrets

Keys = Key | Iterable[Key]
Contexts = BytesLike | list[BytesLike] | tuple[BytesLike, ...]
Column = tuple[bytes, ...]
NativeKeys = str | _native.Key | tuple[_native.Key, ...]  # for keygen, the scheme
AnyEngine = TypeVar("AnyEngine", bound="Engine")
Result = TypeVar("Result")

KEYGEN, SIGN, VERIFY, ENCRYPT, DECRYPT, ENCAPS, DECAPS = map(
    _native.op_named, ("keygen", "sign", "verify", "encrypt", "decrypt", "encaps", "decaps")
)
_SURELY_FIT = 4096  # items, in memory
_NO_CONTEXT = b""
_VERDICT = np.dtype(np.bool_)


class Encapsulations(NamedTuple):
    """What `encaps` gives: an entry in each list for each encapsulation."""

    ciphertexts: list[bytes]
    shared_secrets: Secrets


class Options(NamedTuple):
    """The arguments of a native Session."""

    backend: str
    api: str
    xclbin: bytes
    devices: tuple[int, ...]
    threads: int
    check: bool
    timeout: float


class Engine:
    _run_batch: Callable[..., Any]  # Session.run, or what stands in for it

    def __init__(
        self,
        backend: str,
        api: str,
        xclbin: str | os.PathLike[str] | None,
        devices: Iterable[int],
        threads: int | None,
        check: bool,
        timeout: float | None,
        seed: BytesLike | None,
    ) -> None:
        if timeout is not None and not real("timeout", timeout) > 0:
            raise ValueError(f"timeout must be above 0 seconds, not {timeout}")
        if not isinstance(devices, Iterable):
            raise TypeError("devices must be a list of integers; for one, write [...]")
        path = b"" if xclbin is None else os.fsencode(xclbin)
        if b"\0" in path:
            raise ValueError("the xclbin's path has a null character")
        self._options = Options(
            text("backend", backend),
            text("api", api),
            path,
            tuple(small_integer("a device", device) for device in devices),
            0 if threads is None else small_integer("threads", threads, 1),
            bool(check),
            float(timeout or 0),
        )
        self._session = _native.Session(*self._options, warn, True)
        self._session.resume(None if seed is None else byte_string("seed", seed), 0)
        self._description = f"backend {backend}" + ("" if seed is None else ", seeded")
        self._lock = threading.RLock()
        self._in_call = self._closed = False
        _engines.add(self)

    def close(self) -> None:
        """Wipes its buffers and frees its devices."""
        with self._lock:
            if not self._closed:
                self._in_turn(self._release)

    def __enter__(self: AnyEngine) -> AnyEngine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<pqaccel.{type(self).__name__}: {self._description}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self!r} cannot be copied or pickled; make another")

    @overload
    def keygen(self, scheme: str) -> KeyPair: ...
    @overload
    def keygen(self, scheme: str, count: int) -> list[KeyPair]: ...
    def keygen(self, scheme: str, count: int | None = None) -> KeyPair | list[KeyPair]:
        """A key pair, or with `count` a list of them."""
        scheme = text("scheme", scheme)
        wanted = 1 if count is None else integer("count", count)
        if wanted > _SURELY_FIT:
            _require_memory(KEYGEN, scheme, wanted)
        publics, secrets = self._in_turn(self._run_batch, KEYGEN, scheme, wanted, (), None, 0)
        wrap = Key._wrap
        if count is None:
            return tuple.__new__(KeyPair, (wrap(publics[0]), wrap(secrets[0])))
        return list(map(KeyPair, map(wrap, publics), map(wrap, secrets)))

    def sign(
        self,
        key: Keys,
        messages: Iterable[BytesLike],
        *,
        context: Contexts = _NO_CONTEXT,
        pre_hash: str | None = None,
        external_mu: bool = False,
        deterministic: bool = False,
    ) -> list[bytes]:
        """A raw signature for each message, under one secret key or a key each."""
        columns: tuple[Column, ...] = (
            _native.as_column(messages) or byte_strings("messages", messages),
        )
        chosen = None
        if context is not _NO_CONTEXT or pre_hash is not None or external_mu or deterministic:
            columns, chosen = _in_form(columns, context, pre_hash, external_mu, deterministic)
        signatures: list[bytes] = self._run(SIGN, key, len(columns[0]), columns, chosen)[0]
        return signatures

    def verify(
        self,
        key: Keys,
        messages: Iterable[BytesLike],
        signatures: Iterable[BytesLike],
        *,
        context: Contexts = _NO_CONTEXT,
        pre_hash: str | None = None,
        external_mu: bool = False,
    ) -> NDArray[np.bool_]:
        """A verdict for each signature. Unlike a list, the array is never true by mistake."""
        columns: tuple[Column, ...] = (
            _native.as_column(messages) or byte_strings("messages", messages),
            _native.as_column(signatures) or byte_strings("signatures", signatures),
        )
        count, chosen = len(columns[0]), None
        if len(columns[1]) != count:
            raise _uneven(count, len(columns[1]), "signatures")
        if context is not _NO_CONTEXT or pre_hash is not None or external_mu:
            columns, chosen = _in_form(columns, context, pre_hash, external_mu, False)
        return np.frombuffer(self._run(VERIFY, key, count, columns, chosen), _VERDICT)

    def encaps(self, key: Keys, count: int | None = None) -> Encapsulations:
        """`count` encapsulations to one key (1 by default), or one to each of several keys."""
        count = None if count is None else integer("count", count)
        ciphertexts, secrets = self._run(ENCAPS, key, count, ())
        return tuple.__new__(Encapsulations, (ciphertexts, Secrets(map(Secret, secrets))))

    def decaps(self, key: Keys, ciphertexts: Iterable[BytesLike]) -> Secrets:
        """The shared secrets. An altered ciphertext gives an unrelated secret, not an error."""
        column = _native.as_column(ciphertexts) or byte_strings("ciphertexts", ciphertexts)
        return Secrets(map(Secret, self._run(DECAPS, key, len(column), (column,))[0]))

    def encrypt(self, key: Keys, messages: Iterable[BytesLike]) -> list[bytes]:
        """The papers' raw one-block encryption, for study. To protect data, use `encrypt_file`."""
        column = byte_strings("messages", messages)
        return list(self._run(ENCRYPT, key, len(column), (column,))[0])

    def decrypt(self, key: Keys, ciphertexts: Iterable[BytesLike]) -> Secrets:
        """Raw blocks. About one in a hundred is wrong, and chosen ciphertexts reveal the key."""
        column = byte_strings("ciphertexts", ciphertexts)
        return Secrets(map(Secret, self._run(DECRYPT, key, len(column), (column,))[0]))

    def _after_fork(self) -> None:
        """The thread whose turn it was is not in the child. The session itself drops its seed."""
        self._lock = threading.RLock()
        self._in_call = False

    def _release(self) -> None:
        self._closed = True
        self._session.close()

    def _in_turn(self, work: Callable[..., Result], *arguments: Any) -> Result:
        with self._lock:
            if self._in_call:
                raise RuntimeError(f"a signal handler cannot use {self!r} in the midst of a call")
            if self._closed:
                raise ValueError(f"{self!r} is closed")
            try:
                self._in_call = True
                return work(*arguments)
            finally:
                self._in_call = False

    def _run(
        self,
        op: int,
        key: Keys,
        count: int | None,
        columns: tuple[Column, ...],
        chosen: Form | None = None,
    ) -> Any:
        keys: NativeKeys
        if isinstance(key, Key):
            keys = key._handle
            count = 1 if count is None else count
        else:
            keys = _key_each(key)
            count = len(keys) if count is None else count
            if count != len(keys):
                raise ValueError(f"there are {count} items, {len(keys)} keys; give one for each")
        if count > _SURELY_FIT:
            _require_memory(op, scheme_of(keys), count)
        return self._in_turn(self._run_batch, op, keys, count, columns, chosen, 0)


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


def _in_forked_child() -> None:
    for engine in _engines:
        engine._after_fork()


os.register_at_fork(after_in_child=_in_forked_child)


def _key_each(keys: Iterable[Key]) -> tuple[_native.Key, ...]:
    if isinstance(keys, KeyPair):
        raise TypeError("give the pair's public_key or its secret_key, not the pair")
    listed = list(keys) if isinstance(keys, Iterable) else [keys]
    if not all(isinstance(key, Key) for key in listed):
        raise TypeError("key must be a Key or a list of them; see Key.load and Key.from_raw")
    return tuple(key._handle for key in listed)


def scheme_of(keys: NativeKeys) -> str:
    if isinstance(keys, str):
        return keys
    return (keys[0] if isinstance(keys, tuple) else keys).scheme


def _require_memory(op: int, scheme: str, count: int) -> None:
    needed = count * _native.result_bytes(scheme, op)
    if needed > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
        raise MemoryError(
            f"the results of {count:,} items need {needed / 2**30:,.0f} GiB, "
            "more than this machine has; make several calls"
        )


def _uneven(messages: int, others: int, name: str) -> ValueError:
    return ValueError(f"there are {messages} messages, {others} {name}; give one for each")


def _in_form(
    columns: tuple[Column, ...],
    context: Contexts,
    pre_hash: str | None,
    external_mu: bool,
    deterministic: bool,
) -> tuple[tuple[Column, ...], Form]:
    """A context for each item is one more column."""
    if isinstance(context, list | tuple):
        if len(context) != len(columns[0]):
            raise _uneven(len(columns[0]), len(context), "contexts")
        columns, context = (*columns, byte_strings("context", context)), b""
    return columns, form(context, pre_hash, external_mu, deterministic)
