"""Replacing the shared log, one replacement at a time."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from bot.brain import Brain
from bot.errors import Refusal
from bot.settings import Settings
from engine import SelfPlayLog
from engine.log import Results

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    size: int
    games: int
    results: Results


@dataclass
class Progress:
    games: int
    played: int = 0

    @property
    def share(self) -> float:
        return self.played / self.games


class Training:
    def __init__(self, settings: Settings, brain: Brain) -> None:
        self.progress: Progress | None = None
        self._settings = settings
        self._brain = brain
        self._stopping = threading.Event()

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

    async def retrain(self, progress: Progress, seed: int | None, size: int = 3) -> Report:
        def advance(played: int) -> None:
            if self._stopping.is_set():
                raise Refusal("restarting")
            progress.played = played

        return await self.adopt(
            await asyncio.to_thread(
                SelfPlayLog.generate, progress.games, seed, size, progress=advance
            )
        )

    async def adopt(self, log: SelfPlayLog) -> Report:
        await self._brain.publish(log)
        logger.info("A new %d×%d log of %d games is live", log.size, log.size, len(log))
        return Report(log.size, len(log), log.results)

    def stop(self) -> None:
        """Abandon a retrain at its next batch of games."""
        self._stopping.set()
