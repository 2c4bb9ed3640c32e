"""A Cluster's tasks, as its client sizes, submits and awaits them."""

import math
import time
import uuid
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from distributed import Client, Future
from tqdm import tqdm

from pqaccel._worker import Batch, Blocks, Call, Outcome, perform

# Dask cannot stop a task that runs, so this is also how long workers go on after Ctrl-C.
TASK_SECONDS = 0.5
TASKS_PER_WORKER = 4


class Tasks:
    """The few tasks of a call that are in flight, whose results come in the order of submission.

    Leaving its `with` block cancels those that remain.
    """

    def __init__(self, client: Client, call: Call, least: int, total: int, unit: str) -> None:
        """A piece should have `least` items or blocks. The bar counts to `total` units."""
        self._client, self._call = client, call
        self._least = self._size = least
        self._flying: deque[tuple[Batch | Blocks, Future]] = deque()
        self._workers, self._counted_at = 1, -math.inf
        # Another thread does the waiting. Ctrl-C in Dask's own wait can cancel a transfer that the
        # client then goes on expecting, so that all its later calls fail.
        self._waiter = ThreadPoolExecutor(1)
        self.bar = tqdm(
            total=total, unit=f" {unit}", unit_scale=True, delay=0.5, leave=False, disable=None
        )

    def __enter__(self) -> "Tasks":
        return self

    def __exit__(self, *exception: object) -> None:
        self.bar.close()
        self.cancel()
        self._waiter.shutdown(wait=False)

    def __bool__(self) -> bool:
        return bool(self._flying)

    def have_room(self) -> bool:
        if time.monotonic() - self._counted_at > 2:  # workers come and go
            self._workers = max(1, len(self._waiter.submit(self._client.nthreads).result()))
            self._counted_at = time.monotonic()
        return len(self._flying) < TASKS_PER_WORKER * self._workers

    def share(self, left: int) -> int:
        """The size of the next piece. They shrink at the end, so that workers finish together."""
        return max(self._least, min(self._size, left // (self._workers + 1)))

    def submit(self, piece: Batch | Blocks) -> None:
        # Dask's own key would be a hash of the arguments.
        key = f"pqaccel-{uuid.uuid4().hex}"
        self._flying.append((piece, self._client.submit(perform, self._call, piece, key=key)))

    def next(self) -> tuple[Any, Any]:
        """The oldest piece and its result."""
        piece, future = self._flying[0]
        outcome: Outcome = self._waiter.submit(future.result).result()
        self._flying.popleft()
        value = outcome.value(self._call)
        self._size = int(piece.count * TASK_SECONDS / max(outcome.seconds, TASK_SECONDS / 16))
        return piece, value

    def cancel(self) -> None:
        futures = [future for _, future in self._flying]
        self._flying.clear()
        if futures and self._client.status == "running":
            self._client.cancel(futures)
