"""What an Accelerator and a Cluster share: options, numbering, and the schemes' operations."""

from __future__ import annotations

import os
import re
import threading
import warnings
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, NoReturn, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from pqaccel import _native
from pqaccel._arguments import (
    BytesLike,
    byte_string,
    byte_strings,
    integer,
    real,
    small_integer,
    text,
)
from pqaccel._keys import Key, KeyPair, Secret

Keys = Key | Iterable[Key]
Column = tuple[bytes | _native.Key, ...]
Results = tuple[list[list[Any]], bytes]  # a list for each output, and a verdict for each item
AnyEngine = TypeVar("AnyEngine", bound="Engine")


class Encapsulations(NamedTuple):
    """What `encaps` gives: an entry in each list for each encapsulation."""

    ciphertexts: list[bytes]
    shared_secrets: list[Secret]


class Options(NamedTuple):
    """The arguments of a native Session."""

    backend: str
    api: str
    xclbin: bytes
    devices: tuple[int, ...]
    threads: int
    check: bool
    timeout: float


@dataclass(frozen=True, repr=False)
class Batch:
    """A call's items, or `count` of them from `first`. Its item 0 has the number `number`."""

    scheme: str
    op: str
    count: int
    key: _native.Key | None = None
    context: bytes = b""
    columns: tuple[Column, ...] = ()
    number: int = 0
    first: int = 0

    def part(self, first: int, count: int) -> Batch:
        columns = tuple(column[first : first + count] for column in self.columns)
        return replace(self, first=first, count=count, columns=columns)

    def run(self, session: _native.Session) -> Results:
        place = self.number, self.first, self.count
        return session.run(self.scheme, self.op, self.key, self.context, *place, self.columns)


class Engine(ABC):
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
        self._session = _native.Session(*self._options)
        self._session.set_seed(None if seed is None else byte_string("seed", seed))
        self._description = f"backend {backend}" + ("" if seed is None else ", seeded")
        self._lock = threading.RLock()
        self._in_call = self._closed = False
        # Under a seed, each item that takes coins and each stream of samples has its own number.
        self._next_number = 0
        _engines.add(self)

    def close(self) -> None:
        """Wipes its buffers and frees its devices."""
        with self._turn(closing=True):
            if not self._closed:
                self._closed = True
                self._release()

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
        _warn_if_research_grade(scheme, stacklevel=3)
        wanted = 1 if count is None else integer("count", count)
        columns, _ = self._call(Batch(scheme, "keygen", wanted))
        pairs = [KeyPair(*map(Key._wrap, pair)) for pair in zip(*columns, strict=True)]
        return pairs[0] if count is None else pairs

    def sign(
        self, key: Keys, messages: Iterable[BytesLike], *, context: BytesLike = b""
    ) -> list[bytes]:
        """A raw signature for each message, under one secret key or a key each."""
        return self._run("sign", key, context=context, messages=messages)[0][0]

    def verify(
        self,
        key: Keys,
        messages: Iterable[BytesLike],
        signatures: Iterable[BytesLike],
        *,
        context: BytesLike = b"",
    ) -> NDArray[np.bool_]:
        """A verdict for each signature. Unlike a list, the array is never true by mistake."""
        _, valid = self._run(
            "verify", key, context=context, messages=messages, signatures=signatures
        )
        return np.frombuffer(bytearray(valid), np.bool_)

    def encaps(self, key: Keys, count: int | None = None) -> Encapsulations:
        """`count` encapsulations to one key (1 by default), or one to each of several keys."""
        if count is not None:
            count = integer("count", count)
        elif isinstance(key, Key):
            count = 1
        (ciphertexts, secrets), _ = self._run("encaps", key, count)
        return Encapsulations(ciphertexts, list(map(Secret, secrets)))

    def decaps(self, key: Keys, ciphertexts: Iterable[BytesLike]) -> list[Secret]:
        """The shared secrets. An altered ciphertext gives an unrelated secret, not an error."""
        return list(map(Secret, self._run("decaps", key, ciphertexts=ciphertexts)[0][0]))

    @abstractmethod
    def _execute(self, batch: Batch) -> Results: ...

    def _after_fork(self) -> None:
        """The thread whose turn it was is not in the child. The session itself drops its seed."""
        self._lock = threading.RLock()
        self._in_call = False

    def _release(self) -> None:
        self._session.close()

    @contextmanager
    def _turn(self, *, closing: bool = False) -> Iterator[None]:
        with self._lock:
            if self._in_call:
                raise RuntimeError(f"a signal handler cannot use {self!r} in the midst of a call")
            if self._closed and not closing:
                raise ValueError(f"{self!r} is closed")
            try:
                self._in_call = True
                yield
            except ValueError as error:
                if type(error) is ValueError:
                    error.args = (_options_as_arguments(str(error)),)
                raise
            finally:
                self._in_call = False

    def _take_numbers(self, count: int) -> int:
        """The first of them. They stay taken if the call fails, however far it got."""
        first = self._next_number
        self._next_number += count
        return first

    def _stream(self, request: dict[str, Any]) -> tuple[_native.Stream, int]:
        """The next stream of samples, and its number."""
        stream = _native.Stream(self._session, self._next_number, **request)
        if stream.notice:
            warnings.warn(stream.notice, stacklevel=3)
        return stream, self._take_numbers(1)

    def _call(self, batch: Batch) -> Results:
        needed = batch.count * _native.result_bytes(batch.scheme, batch.op)
        if needed > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
            raise MemoryError(
                f"the results of {batch.count:,} items need {needed / 2**30:,.0f} GiB, "
                "more than this machine has; make several calls"
            )
        with self._turn():
            number = self._take_numbers(batch.count if _native.needs_coins(batch.op) else 0)
            return self._execute(replace(batch, number=number))

    def _run(
        self,
        op: str,
        key: Keys,
        count: int | None = None,
        context: BytesLike = b"",
        **inputs: Iterable[BytesLike],
    ) -> Results:
        columns: dict[str, Column] = {
            name: byte_strings(name, values) for name, values in inputs.items()
        }
        keys = (key._handle,) if isinstance(key, Key) else _key_each(op, key)
        shared = keys[0] if isinstance(key, Key) else None
        if shared is None:
            columns["keys"] = keys
        lengths = {name: len(column) for name, column in columns.items()}
        if count is not None:
            lengths["encapsulations"] = count
        count, *others = set(lengths.values())
        if others:
            found = ", ".join(f"{length} {name}" for name, length in lengths.items())
            raise ValueError(f"there are {found}; give the same number of each")
        if not keys:
            return [[], []], b""
        context = byte_string("context", context)
        _warn_if_research_grade(keys[0].scheme, stacklevel=4)
        return self._call(Batch(keys[0].scheme, op, count, shared, context, (*columns.values(),)))


def _warn_if_research_grade(scheme: str, stacklevel: int) -> None:
    if caution := _native.caution(scheme):
        warnings.warn(caution, stacklevel=stacklevel)


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


def _in_forked_child() -> None:
    for engine in _engines:
        engine._after_fork()


os.register_at_fork(after_in_child=_in_forked_child)


def _key_each(op: str, keys: Iterable[Key]) -> tuple[_native.Key, ...]:
    if isinstance(keys, KeyPair):
        raise TypeError("give the pair's public_key or its secret_key, not the pair")
    listed = list(keys) if isinstance(keys, Iterable) else [keys]
    if not all(isinstance(key, Key) for key in listed):
        raise TypeError("key must be a Key or a list of them; see Key.load and Key.from_raw")
    kind = "secret" if op in ("sign", "decaps") else "public"
    scheme = listed[0].scheme if listed else ""
    for index, key in enumerate(listed):
        if key.scheme != scheme or key.is_secret != (kind == "secret"):
            raise ValueError(f"key {index} is {key!r}; this batch needs {scheme} {kind} keys")
    return tuple(key._handle for key in listed)


def _options_as_arguments(message: str) -> str:
    """The library's messages name the command's options."""

    def argument(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return f"an array for {name[:-1]}" if name in ("sigmas", "centers") else name

    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", argument, message).replace(" no an ", " no ")
