"""A thread pool that is shared fairly, has a bounded queue, and outlives a stalled job."""

import asyncio
import itertools
import logging
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from bot.errors import Refusal

logger = logging.getLogger(__name__)

T = TypeVar("T")

JOB_TIMEOUT = 20.0
"""A job may wait and run for this many seconds before its caller gives up."""
MOST_WAITING = 100
"""One server may have this many jobs waiting. Any more are refused."""
SPARE_THREADS = 8


class Asker(NamedTuple):
    """On whose behalf a job runs."""

    server: Hashable
    person: Hashable


class Pool:
    """Runs `workers` jobs at once in each lane. Servers take turns, and so do their people.

    Counted over all lanes, a server has fewer than `workers` threads, or one, and a person has one.
    So whatever one of them asks for, the next job from anyone else starts at once. A thread cannot
    be killed, so a stalled one gets a stand-in.
    """

    def __init__(self, name: str, workers: int, lanes: int = 1) -> None:
        self._executor = ThreadPoolExecutor(
            workers * lanes + SPARE_THREADS, thread_name_prefix=name
        )
        self._workers = workers
        self._waiting: dict[asyncio.Future[None], Asker] = {}
        self._running: dict[asyncio.Future[None], Asker] = {}
        self._lanes: dict[asyncio.Future[None], int] = {}
        self._stalled: set[asyncio.Future[Any]] = set()
        self._turns = itertools.count(1)
        self._last_turn: dict[Hashable, int] = {}

    async def run(self, job: Callable[[], T], asker: Asker, lane: int = 0) -> T:
        if sum(other.server == asker.server for other in self._waiting.values()) >= MOST_WAITING:
            raise Refusal("busy")
        turn = asyncio.get_running_loop().create_future()
        self._waiting[turn], self._lanes[turn] = asker, lane
        try:
            self._hand_out_threads()
            async with asyncio.timeout(JOB_TIMEOUT):
                await turn
                return await self._start(job)
        except TimeoutError:
            logger.warning("Gave up on a job after %.0f s", JOB_TIMEOUT)
            raise Refusal("busy") from None
        finally:
            self._waiting.pop(turn, None)
            self._running.pop(turn, None)
            del self._lanes[turn]
            self._hand_out_threads()

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _hand_out_threads(self) -> None:
        while turn := self._next_turn():
            asker = self._running[turn] = self._waiting.pop(turn)
            self._last_turn[asker.server] = self._last_turn[asker] = next(self._turns)
            turn.set_result(None)
        present = {*self._waiting.values(), *self._running.values()}
        keep = present | {asker.server for asker in present}
        self._last_turn = {who: turn for who, turn in self._last_turn.items() if who in keep}

    def _next_turn(self) -> asyncio.Future[None] | None:
        """Of the jobs that may start, the one whose server, and then person, has waited longest."""
        threads = Counter(asker.server for asker in self._running.values())
        in_lane = Counter(self._lanes[turn] for turn in self._running)
        busy_people = {asker.person for asker in self._running.values()}
        last_turns = {
            turn: (self._last_turn.get(asker.server, 0), self._last_turn.get(asker, 0))
            for turn, asker in self._waiting.items()
            if not turn.cancelled()
            and in_lane[self._lanes[turn]] < self._workers
            and threads[asker.server] < max(1, self._workers - 1)
            and asker.person not in busy_people
        }
        return min(last_turns, key=last_turns.__getitem__, default=None)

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
