"""Replacing the shared log, one replacement at a time."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from filelock import FileLock, Timeout

from bot.brain import Brain
from bot.errors import DamagedLogError, Refusal
from bot.settings import Settings
from bot.store import Store
from bot.texts import Moment
from engine import SelfPlayLog
from engine.grade import Grade, grade
from engine.log import Results

logger = logging.getLogger(__name__)

WORK, REST = 0.001, 0.002
"""Seconds, in turn, while a log is graded."""


@dataclass(frozen=True)
class Report:
    size: int
    results: Results
    before: Grade | None
    """None if there was no log to compare with."""
    after: Grade
    weaker: bool
    live: bool

    @property
    def games(self) -> int:
        return sum(self.results)


@dataclass
class Progress:
    games: int
    played: int = 0

    @property
    def share(self) -> float:
        return self.played / self.games


class Training:
    def __init__(
        self, settings: Settings, store: Store, brain: Brain, now: Callable[[], int]
    ) -> None:
        self.progress: Progress | None = None
        self._settings = settings
        self._store = store
        self._brain = brain
        self._now = now
        self._stopping = threading.Event()
        self._grades: WeakKeyDictionary[SelfPlayLog, Grade] = WeakKeyDictionary()

    @contextmanager
    def reserve(self, games: int | None = None) -> Iterator[Progress]:
        """Become the only one, in any process, that is replacing a log."""
        if self.progress:
            raise Refusal("retrain_running", percent=int(100 * self.progress.share))
        lock = FileLock(self._settings.data_dir / "retrain.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise Refusal("retrain_elsewhere") from None
        self.progress = Progress(games or self._settings.self_play_games)
        try:
            yield self.progress
        finally:
            self.progress = None
            lock.release()

    async def start_cooldown(self) -> None:
        """One cooldown covers all servers: the log is shared, and anyone can found a server."""
        last, now = await self._store.moments.get("retrained"), self._now()
        if last is not None and now < (ready := last + self._settings.retrain_cooldown):
            raise Refusal("cooldown", when=Moment(ready))
        await self._store.moments.set("retrained", now)

    async def retrain(
        self, progress: Progress, seed: int | None, size: int = 3, *, force: bool
    ) -> Report:
        def advance(played: int) -> None:
            self._check_not_stopping()
            progress.played = played

        with suppress(DamagedLogError):
            await self._brain.snapshot(size)  # With no log to beat, any at all would go live.
        log = await asyncio.to_thread(
            SelfPlayLog.generate, progress.games, seed, size, progress=advance
        )
        return await self.adopt(log, force=force)

    async def adopt(self, log: SelfPlayLog, *, force: bool) -> Report:
        """Audit `log`, and put it in use unless `master` would make more mistakes on it."""
        old = await self._current(log.size)
        before, after = await self._grade(old) if old else None, await self._grade(log)
        weaker = False
        if old and before:
            # A smaller log gets no margin, or the log could be worn down one margin at a time.
            margin = before.margin if len(log) >= len(old) else 0
            weaker = after.mistakes > before.mistakes + margin
        report = Report(log.size, log.results, before, after, weaker, live=force or not weaker)
        if report.live:
            await self._brain.publish(log)
        logger.info(
            "A %d×%d log of %d games, with %d mistakes, %s",
            *(log.size, log.size, len(log), after.mistakes),
            "is live" if report.live else "was turned down",
        )
        return report

    def stop(self) -> None:
        """Abandon a retrain within moments."""
        self._stopping.set()

    async def _grade(self, log: SelfPlayLog) -> Grade:
        rested = time.perf_counter()

        def pause() -> None:
            """A thread that never lets go of the GIL would slow every click several times over."""
            nonlocal rested
            if time.perf_counter() - rested > WORK:
                self._check_not_stopping()
                time.sleep(REST)
                rested = time.perf_counter()

        if log not in self._grades:
            self._grades[log] = await asyncio.to_thread(grade, log, self._brain.backend, pause)
        return self._grades[log]

    def _check_not_stopping(self) -> None:
        if self._stopping.is_set():
            raise Refusal("restarting")

    async def _current(self, size: int) -> SelfPlayLog | None:
        if await self._store.logs.info(size) is None:
            return None
        try:
            await self._brain.refresh()
            return (await self._brain.snapshot(size)).log
        except DamagedLogError:
            return None
