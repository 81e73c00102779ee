"""A thread pool that outlives a stalled job."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 20.0
"""Seconds that a job may wait and run before its caller gives up."""
SPARE_THREADS = 8


class Pool:
    """Runs `workers` jobs at once. A thread cannot be killed, so a stalled one gets a stand-in."""

    def __init__(self, name: str, workers: int) -> None:
        self._executor = ThreadPoolExecutor(workers + SPARE_THREADS, thread_name_prefix=name)
        self._places = asyncio.Semaphore(workers)
        self._stalled: set[asyncio.Future[object]] = set()

    async def run(self, job: Callable[[], T]) -> T:
        async with asyncio.timeout(PATIENCE), self._places:
            if len(self._stalled) >= SPARE_THREADS:
                raise TimeoutError("Every spare thread is stalled")
            running = asyncio.get_running_loop().run_in_executor(self._executor, job)
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                self._abandon(running)  # type: ignore[arg-type]
                raise

    def _abandon(self, running: asyncio.Future[object]) -> None:
        self._stalled.add(running)
        running.add_done_callback(self._stalled.discard)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
