"""A Cluster's tasks, as its workers run them.

Dask prints the arguments of a task that fails, so nothing that travels has a `repr` of its own.
"""

import asyncio
import atexit
import os
import pickle
import re
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from distributed import get_worker

from pqaccel import _native
from pqaccel._engine import Batch, Options
from pqaccel._network import addresses_of, require_private


@dataclass(frozen=True, repr=False)
class Blocks:
    """`count` blocks of a stream from `first`, of which at most `limit` samples are counted."""

    request: dict[str, Any]
    number: int
    first: int
    count: int
    limit: int

    def run(self, session: _native.Session) -> tuple[bytes, bytes]:
        stream = _native.Stream(session, self.number, **self.request)
        return session.histogram(stream, self.first, self.count, self.limit)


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
            session.set_seed(call.seed)
            try:
                start = time.monotonic()
                value = piece.run(session)
                return Outcome.of(call, value, time.monotonic() - start)
            finally:
                session.set_seed(None)
        except _native.DeviceError as error:
            _close()
            return Outcome(error=_native.DeviceError(f"{_place()}: {error}"))
        except ValueError as error:
            return Outcome(error=ValueError(str(error)))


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
        _sessions[options] = _native.Session(*options)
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
