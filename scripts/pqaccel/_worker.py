"""A Cluster's tasks, as its workers run them.

Dask prints the arguments of a task that fails, so nothing that travels has a `repr` of its own.
"""

import asyncio
import atexit
import logging
import os
import pickle
import re
import threading
import time
from dataclasses import dataclass, field, replace
from typing import Any

from distributed import get_worker

from pqaccel import _native
from pqaccel._arguments import Distribution, Form
from pqaccel._engine import Column, NativeKeys, Options
from pqaccel._errors import DeviceError
from pqaccel._network import addresses_of, require_private


@dataclass(frozen=True, repr=False)
class Batch:
    """A call's items, or `count` of them from `first`. Its item 0 has the number `number`."""

    op: int
    keys: NativeKeys
    count: int
    columns: tuple[Column, ...]
    form: Form | None
    number: int
    first: int = 0

    def part(self, first: int, count: int) -> "Batch":
        keys = self.keys[first : first + count] if isinstance(self.keys, tuple) else self.keys
        columns = tuple(column[first : first + count] for column in self.columns)
        return replace(self, keys=keys, first=first, count=count, columns=columns)

    def run(self, session: _native.Session) -> Any:
        return session.run(self.op, self.keys, self.count, self.columns, self.form, self.first)


@dataclass(frozen=True, repr=False)
class Blocks:
    """`count` blocks of a stream from `first`, of which at most `limit` samples are counted."""

    request: Distribution
    number: int
    first: int
    count: int
    limit: int

    def run(self, session: _native.Session) -> tuple[bytes, bytes]:
        stream = session.samples(*self.request, False, False, None, None)
        return stream.histogram(self.first, self.count, self.limit)


@dataclass(frozen=True, repr=False)
class Call:
    """What the tasks of one call share. `owner` names their Cluster."""

    owner: str
    options: Options
    seed: bytes
    secret: bool
    result_key: bytes = field(default_factory=lambda: os.urandom(32))
    version: str = _native.__version__


@dataclass(frozen=True, repr=False)
class Outcome:
    """An error comes back as a value, so that Dask does not log a caller's mistake.

    Dask may spill a task's result to disk, but never its arguments. So the value is encrypted,
    under a key that is only in those.
    """

    sealed: bytes = b""
    iv: bytes = b""
    seconds: float = 0
    error: Exception | None = None

    @classmethod
    def of(cls, call: Call, value: object, seconds: float) -> "Outcome":
        iv = os.urandom(16)
        return cls(_native.aes_ctr(call.result_key, iv, pickle.dumps(value)), iv, seconds)

    def value(self, call: Call) -> Any:
        if self.error is not None:
            raise self.error
        return pickle.loads(_native.aes_ctr(call.result_key, self.iv, self.sealed))


# A process has one session, open between tasks, since a card holds one family at a time.
_lock = threading.Lock()
_sessions: dict[Options, _native.Session] = {}
_last_owner = ""
_closed_owners: set[str] = set()  # whose cancelled tasks must not open the device again


def perform(call: Call, piece: Batch | Blocks) -> Outcome:
    with _lock:
        try:
            session = _session_for(call)
            session.resume(call.seed, piece.number)
            try:
                start = time.monotonic()
                value = piece.run(session)
                return Outcome.of(call, value, time.monotonic() - start)
            finally:
                session.resume(None, 0)
        except DeviceError as error:
            _close()
            error.args = (f"{_place()}: {error}",)
            return Outcome(error=error.with_traceback(None))
        except ValueError as error:
            return Outcome(error=error.with_traceback(None))


async def release(owner: str) -> None:
    """Frees the devices, unless another Cluster has used them since."""

    def after_running_task() -> None:
        with _lock:
            if _last_owner == owner:
                _close()

    _closed_owners.add(owner)
    await asyncio.to_thread(after_running_task)


def _session_for(call: Call) -> _native.Session:
    global _last_owner
    if call.version != _native.__version__:
        raise ValueError(f"{_place()} has pqaccel {_native.__version__}, not {call.version}")
    if call.owner in _closed_owners:
        raise ValueError("the cluster is closed")
    if call.secret:  # this worker may have joined since the client looked
        require_private(addresses_of(get_worker()))
    on_cpu = call.options.backend.strip().lower() == "cpu"
    options = call.options if on_cpu else call.options._replace(devices=_devices())
    if options not in _sessions:
        _close()
        _sessions[options] = _native.Session(*options, logging.getLogger("pqaccel").warning, False)
    _last_owner = call.owner
    return _sessions[options]


def _devices() -> tuple[int, ...]:
    listed = os.environ.get("PQACCEL_DEVICE") or "0"
    if not re.fullmatch(r" *[0-9]{1,9} *(, *[0-9]{1,9} *)*", listed):
        raise ValueError(f"{_place()} has PQACCEL_DEVICE={listed!r}; write it as 1 or 0,1")
    return tuple(map(int, listed.split(",")))


def _place() -> str:
    return f"worker {get_worker().name}"


def _close() -> None:
    while _sessions:
        _sessions.popitem()[1].close()


@atexit.register
def _close_at_exit() -> None:
    if _lock.acquire(timeout=2):
        _close()
        _lock.release()
