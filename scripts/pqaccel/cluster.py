"""Batches and sampling campaigns on the workers of a Dask cluster (docs/scale-out.md)."""

from __future__ import annotations

import math
import os
import uuid
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pqaccel import _native
from pqaccel._accelerator import Accelerator
from pqaccel._arguments import (
    BytesLike,
    Distribution,
    Form,
    byte_string,
    distribution,
    integer,
    warn,
)
from pqaccel._engine import KEYGEN, VERIFY, Column, Engine, NativeKeys, scheme_of
from pqaccel._network import cluster_addresses, require_private

try:
    from distributed import Client

    from pqaccel._tasks import Tasks
    from pqaccel._worker import Batch, Blocks, Call, release
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"pqaccel.cluster needs the dask extra, and {error.name} is missing. pqaccel is not on "
        "PyPI: run `pip install '.[dask]'` in its checkout, or `pip install 'FILE.whl[dask]'` "
        "with its wheel",
        name=error.name,
    ) from error

__all__ = ["Cluster"]

_LEAST_ITEMS = 128
_LEAST_BLOCKS = 256
_PIECE_BYTES = 8 * 2**20  # of inputs and results; Dask warns of a task above 10 MB


class Cluster(Engine):
    """The workers of a `distributed.Client`, used as one `Accelerator` with these options.

    Each worker takes its device from its own PQACCEL_DEVICE, 0 by default. Secret work needs a
    cluster that is on loopback or uses TLS. Closing this leaves the client open.
    """

    def __init__(
        self,
        client: Client,
        backend: str = "auto",
        *,
        api: str = "xrt",
        xclbin: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        check: bool = False,
        timeout: float | None = None,
        seed: BytesLike | None = None,
    ) -> None:
        if not isinstance(client, Client):
            raise TypeError(f"client must be a distributed.Client, not {type(client).__name__}")
        if client.asynchronous:
            raise ValueError("the client must not be asynchronous")
        # This session only checks options and requests. It never opens a backend.
        super().__init__(backend, api, xclbin, (0,), threads, check, timeout, seed)
        self._client = client
        self._seed = None if seed is None else byte_string("seed", seed)
        self._name = uuid.uuid4().hex
        self._forked = False

    def histogram(
        self,
        count: int,
        *,
        sigma: float | None = None,
        center: float | None = None,
        sampler: str = "auto",
        prng: str = "shake256",
        sigma_min: float | None = None,
        precision: int | None = None,
        eta: int | None = None,
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The values among `count` samples, lowest first, and how often each occurred.

        It equals `np.unique(accelerator.sample(count, ...), return_counts=True)`.
        """
        count = integer("count", count, most=2**60)
        request = distribution(sampler, prng, sigma, center, sigma_min, precision, eta)
        return self._in_turn(self._count, request, count)

    def _count(
        self, request: Distribution, count: int
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        tally = _Tally()
        seeded = self._seed is not None  # the same seed may make keys
        with self._tasks(_LEAST_BLOCKS, count, "samples", secret=seeded) as tasks:
            number = self._session.take_numbers(0)  # which the stream is about to take
            stream = self._session.samples(*request, False, False, None, None)
            block_yield, next_block, merged_blocks = stream.block_yield, 0, 0
            while missing := count - tally.total:
                end = merged_blocks + math.ceil(missing / block_yield)
                while next_block < end and tasks.have_room():
                    blocks = tasks.share(end - next_block)
                    tasks.submit(Blocks(request, number, next_block, blocks, missing))
                    next_block += blocks
                piece, (values, counts) = tasks.next()
                if np.frombuffer(counts, np.int64).sum() > missing:
                    # Only now is it known where in these blocks the stream ends.
                    tasks.cancel()
                    tasks.submit(replace(piece, limit=missing))
                    piece, (values, counts) = tasks.next()
                tally.add(np.frombuffer(values, np.int32), np.frombuffer(counts, np.int64))
                merged_blocks += piece.count
                block_yield = tally.total / merged_blocks
                tasks.bar.update(tally.total - tasks.bar.n)
        return tally.histogram()

    def _run_batch(
        self,
        op: int,
        keys: NativeKeys,
        count: int,
        columns: tuple[Column, ...],
        form: Form | None,
        first: int,
    ) -> Any:
        if not count:  # it may still be refused
            with Accelerator("cpu") as local:
                return local._run_batch(op, keys, count, columns, form, first)
        if caution := _native.caution(scheme_of(keys)):
            warn(caution)
        number = self._session.take_numbers(count if _native.needs_coins(op) else 0)
        batch, parts = Batch(op, keys, count, columns, form, number), []
        each = () if isinstance(keys, str) else keys if isinstance(keys, tuple) else (keys,)
        for index, key in enumerate(each):  # a worker sees only its own
            if key.scheme != each[0].scheme:
                raise ValueError(f"key {index}: it is of {key.scheme}, not {each[0].scheme}")
        secret = op != VERIFY or any(key.is_secret for key in each)
        with self._tasks(_LEAST_ITEMS, batch.count, "items", secret=secret) as tasks:
            while tasks or first < batch.count:
                while first < batch.count and tasks.have_room():
                    count = _items_that_fit(batch, first, tasks.share(batch.count - first))
                    tasks.submit(batch.part(first, count))
                    first += count
                piece, results = tasks.next()
                parts.append(results)
                tasks.bar.update(piece.count)
        if op == VERIFY:
            return bytearray().join(parts)
        return [[value for part in output for value in part] for output in zip(*parts, strict=True)]

    def _tasks(self, least: int, total: int, unit: str, *, secret: bool) -> Tasks:
        if self._forked:
            raise ValueError("a Dask client does not survive a fork; make a new one and a Cluster")
        if self._client.status == "closed":
            raise ValueError("the cluster's client is closed")
        if secret:
            require_private([self._client.scheduler.address])
            require_private(self._client.run_on_scheduler(cluster_addresses))
        # One seed serves the whole call, so a task that Dask runs again gives the same result.
        seed = self._seed if secret and self._seed else os.urandom(32)
        call = Call(self._name, self._options, seed, secret)
        return Tasks(self._client, call, least, total, unit)

    def _after_fork(self) -> None:
        super()._after_fork()
        self._forked = True

    def _release(self) -> None:
        super()._release()
        self._seed = None
        if self._client.status == "running" and not self._forked:
            self._client.run(release, self._name, on_error="ignore")


def _items_that_fit(batch: Batch, first: int, wanted: int) -> int:
    """How many of those wanted from `first` fit in a task. One always does."""
    item_bytes = _native.result_bytes(scheme_of(batch.keys), batch.op)
    if isinstance(batch.keys, tuple):
        item_bytes += _native.result_bytes(scheme_of(batch.keys), KEYGEN)  # more than a key takes
    count = min(wanted, batch.count - first, math.ceil(_PIECE_BYTES / item_bytes))
    sizes = np.full(count, item_bytes)
    for column in batch.part(first, count).columns:
        sizes += [len(value) for value in column]
    return max(1, int(np.searchsorted(sizes.cumsum(), _PIECE_BYTES)))


class _Tally:
    """A sum of histograms, in memory that grows only with the spread of their values."""

    def __init__(self) -> None:
        self.total = self._lowest = 0
        self._counts: NDArray[np.int64] = np.zeros(0, np.int64)

    def add(self, values: NDArray[np.int32], counts: NDArray[np.int64]) -> None:
        """`values` are distinct, ascending and not empty."""
        if not self.total:
            self._lowest = int(values[0])
        below = max(0, self._lowest - int(values[0]))
        above = max(0, int(values[-1]) + 1 - self._lowest - len(self._counts))
        if below or above:
            self._counts = np.pad(self._counts, (below, above))
            self._lowest -= below
        self._counts[values - self._lowest] += counts
        self.total += int(counts.sum())

    def histogram(self) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        places = np.flatnonzero(self._counts)
        return (places + self._lowest).astype(np.int32), self._counts[places]
