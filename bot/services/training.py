"""Replacing the shared log, one replacement at a time."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from bot.errors import DamagedLogError, Refusal
from bot.i18n import RelativeTime
from bot.services.backend import backend_for
from bot.services.clock import Clock
from bot.services.grading import Grader
from bot.services.models import Models
from bot.services.worker import Worker
from bot.settings import Settings
from bot.store import Store
from engine import SelfPlayLog
from engine.evaluation.grade import Grade, may_replace
from engine.learning.log import Results
from engine.variants import WITH_LOG, AnyLogVariant

logger = logging.getLogger(__name__)

CHEAP_GAMES = 100_000
"""A retrain of up to this many games starts the cooldown only if its log goes live."""


@dataclass(frozen=True)
class Report:
    """How a new log compared with the one in use, and what became of it."""

    variant: AnyLogVariant
    results: Results
    before: Grade | None
    """None if there was no log to compare with."""
    after: Grade
    falls_short: bool
    live: bool

    @property
    def games(self) -> int:
        return sum(self.results)


@dataclass
class Progress:
    """How far a retrain has come."""

    games: int
    played: int = 0

    def advance(self, played: int) -> None:
        self.played = played

    @property
    def share(self) -> float:
        return self.played / self.games


class Training:
    """Plays or takes a new log, grades it, and puts it in use if it is good enough."""

    def __init__(
        self, settings: Settings, store: Store, models: Models, worker: Worker, clock: Clock
    ) -> None:
        self.progress: Progress | None = None
        self._settings = settings
        self._store = store
        self._models = models
        self._clock = clock
        self._worker = worker
        self._grader = Grader(worker, backend_for(settings))

    @asynccontextmanager
    async def reserve(self, games: int | None = None) -> AsyncIterator[Progress]:
        """Become the only one, in any process, that is replacing a log or a network."""
        if self.progress:
            raise Refusal("retrain_running", percent=int(100 * self.progress.share))
        self.progress = Progress(games or self._settings.self_play_games)
        try:
            async with self._store.db.if_free("retrain") as free:
                if not free:
                    raise Refusal("retrain_elsewhere")
                yield self.progress
        finally:
            self.progress = None

    async def check_cooldown(self) -> None:
        """One cooldown covers all servers: the log is shared, and anyone can found a server."""
        last = await self._store.timestamps.get("retrained")
        if last is None:
            return
        if last <= self._clock.now() < (ready := last + self._settings.retrain_cooldown):
            raise Refusal("cooldown", when=RelativeTime(ready + self._clock.skew()))

    async def retrain(
        self,
        progress: Progress,
        seed: int | None,
        variant: AnyLogVariant,
        *,
        force: bool,
        starts_cooldown: bool,
    ) -> Report:
        if starts_cooldown and progress.games > CHEAP_GAMES:
            await self._start_cooldown()
        report = await self.adopt(await self._play(progress, seed, variant), force=force)
        if starts_cooldown and report.live:
            await self._start_cooldown()
        return report

    async def _start_cooldown(self) -> None:
        await self._store.timestamps.set("retrained", self._clock.now())

    async def _play(
        self, progress: Progress, seed: int | None, variant: AnyLogVariant
    ) -> SelfPlayLog:
        def advance(played: int) -> None:
            self._worker.check_not_stopped()
            progress.advance(played)

        with suppress(DamagedLogError):
            await self._models.log(variant)  # With no log to beat, any at all would go live.
        return await asyncio.to_thread(
            SelfPlayLog.generate, progress.games, seed, variant.start.size, progress=advance
        )

    async def adopt(self, log: SelfPlayLog, *, force: bool) -> Report:
        """Grade `log`, and put it in use if it is good enough."""
        variant = WITH_LOG[log.variant_id]
        old = await self._current(variant)
        before = await self._grader.grade(old) if old else None
        after = await self._grader.grade(log)
        # An operator who has asked for smaller logs is not held to the standard's size.
        least = min(variant.standard.games, self._settings.self_play_games)
        standard = variant.standard._replace(games=least)
        falls_short = bool(
            old and before and not may_replace(after, len(log), before, len(old), standard)
        )
        report = Report(
            variant, log.results, before, after, falls_short, live=force or not falls_short
        )
        if report.live:
            await self._models.publish(log)
        logger.info(
            "A new %s log (games: %d, mistakes: %d) %s",
            *(variant.name, len(log), after.mistakes),
            "is live" if report.live else "was turned down",
        )
        return report

    async def _current(self, variant: AnyLogVariant) -> SelfPlayLog | None:
        if not await self._models.is_stored(variant):
            return None
        try:
            await self._models.refresh()
            return await self._models.log(variant)
        except DamagedLogError:
            return None
