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

from bot.errors import DamagedLogError, Refusal
from bot.i18n import RelativeTime
from bot.services.backend import backend_for
from bot.services.models import Models
from bot.settings import Settings
from bot.store import Store
from engine import SelfPlayLog
from engine.evaluation.grade import Grade, is_weaker
from engine.learning.log import Results
from engine.play import model_of
from engine.variants import BY_ID, AnyVariant

logger = logging.getLogger(__name__)

WORK, REST = 0.001, 0.002
"""Seconds, in turn, while a log is graded."""


@dataclass(frozen=True)
class Report:
    """How a new log compared with the one in use, and what became of it."""

    variant: AnyVariant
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
    """How far a retrain has come."""

    games: int
    played: int = 0

    @property
    def share(self) -> float:
        return self.played / self.games


class Training:
    """Plays or takes a new log, grades it, and puts it in use if it is good enough."""

    def __init__(
        self, settings: Settings, store: Store, models: Models, now: Callable[[], int]
    ) -> None:
        self.progress: Progress | None = None
        self._settings = settings
        self._store = store
        self._models = models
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
        last, now = await self._store.timestamps.get("retrained"), self._now()
        if last is not None and now < (ready := last + self._settings.retrain_cooldown):
            raise Refusal("cooldown", when=RelativeTime(ready))
        await self._store.timestamps.set("retrained", now)

    async def retrain(
        self, progress: Progress, seed: int | None, variant: AnyVariant, *, force: bool
    ) -> Report:
        def advance(played: int) -> None:
            self._check_not_stopping()
            progress.played = played

        with suppress(DamagedLogError):
            await self._models.log(variant)  # With no log to beat, any at all would go live.
        log = await asyncio.to_thread(
            SelfPlayLog.generate, progress.games, seed, variant.start.size, progress=advance
        )
        return await self.adopt(log, force=force)

    async def adopt(self, log: SelfPlayLog, *, force: bool) -> Report:
        """Grade `log`, and put it in use unless `master` would make more mistakes on it."""
        variant = BY_ID[log.variant_id]
        old = await self._current(variant)
        before, after = await self._grade(old) if old else None, await self._grade(log)
        weaker = bool(old and before and is_weaker(after, len(log), before, len(old)))
        report = Report(variant, log.results, before, after, weaker, live=force or not weaker)
        if report.live:
            await self._models.publish(log)
        logger.info(
            "A %s log of %d games, with %d mistakes, %s",
            *(variant.name, len(log), after.mistakes),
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
            self._grades[log] = await asyncio.to_thread(
                lambda: BY_ID[log.variant_id].grade(
                    model_of(log), backend_for(self._settings), pause
                )
            )
        return self._grades[log]

    def _check_not_stopping(self) -> None:
        if self._stopping.is_set():
            raise Refusal("restarting")

    async def _current(self, variant: AnyVariant) -> SelfPlayLog | None:
        if not await self._models.is_stored(variant):
            return None
        try:
            await self._models.refresh()
            return await self._models.log(variant)
        except DamagedLogError:
            return None
