"""A thread pool with a bounded queue, which outlives a stalled job."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from bot.errors import Refusal

logger = logging.getLogger(__name__)

T = TypeVar("T")

JOB_TIMEOUT = 20.0
"""A job may wait and run for this many seconds before its caller gives up."""
SPARE_THREADS = 8


class Pool:
    """Runs `workers` jobs at once. A thread cannot be killed, so a stalled one gets a stand-in."""

    def __init__(self, name: str, workers: int, most_waiting: int) -> None:
        self._executor = ThreadPoolExecutor(workers + SPARE_THREADS, thread_name_prefix=name)
        self._places = asyncio.Semaphore(workers)
        self._room = workers + most_waiting
        self._stalled: set[asyncio.Future[Any]] = set()

    async def run(self, job: Callable[[], T]) -> T:
        if not self._room:
            raise Refusal("busy")
        self._room -= 1
        try:
            async with asyncio.timeout(JOB_TIMEOUT), self._places:
                return await self._start(job)
        except TimeoutError:
            logger.warning("Gave up on a job after %.0f s", JOB_TIMEOUT)
            raise Refusal("busy") from None
        finally:
            self._room += 1

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    async def _start(self, job: Callable[[], T]) -> T:
        if len(self._stalled) >= SPARE_THREADS:
            raise Refusal("busy")
        running = asyncio.get_running_loop().run_in_executor(self._executor, job)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            self._stalled.add(running)
            running.add_done_callback(self._stalled.discard)
            raise
