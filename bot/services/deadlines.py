"""Deadlines, which stand still while the bot cannot hear anyone."""

import asyncio
import logging
import time
from collections.abc import Callable

from bot.domain.game import Game
from bot.services.turns import Turns
from bot.store import Store

logger = logging.getLogger(__name__)

BEAT_EVERY = 10
STARTING = -1
"""Stands for every shard, until they have all connected once."""
BLIP = 5
"""Seconds without the gateway that are not worth moving every deadline for."""


class Deadlines:
    """Ends games whose time is up, and gives back the time during which the bot was down."""

    def __init__(self, store: Store, turns: Turns, now: Callable[[], int]) -> None:
        self._store = store
        self._turns = turns
        self._now = now
        self._lock = asyncio.Lock()
        self._offline: set[int] = set()
        self._down_since: int | None = None
        self._last_beat = 0
        self._last_wall_time = time.time()

    async def start(self) -> None:
        """Give back the time since the last process's last heartbeat, and wait for the gateway."""
        self._down_since = await self._store.timestamps.get("alive")
        self._last_wall_time = time.time()
        await self.beat(after_restart=True)
        self.lost(STARTING)

    def lost(self, shard: int) -> None:
        self._offline.add(shard)
        self._down_since = self._down_since or self._now()

    async def regained(self, shard: int) -> None:
        self._offline.discard(shard)
        await self.beat()

    async def beat(self, *, after_restart: bool = False) -> bool:
        """Record that the bot is up, first giving back any time that it was not.

        False while a shard is offline: then no deadline may be enforced.
        """
        async with self._lock:
            if (gap := int(time.time() - self._last_wall_time)) > 3 * BEAT_EVERY:
                # The machine was suspended, so count the gap as downtime.
                self._down_since = self._down_since or max(self._last_beat, self._now() - gap)
            self._last_wall_time = time.time()
            if self._offline:
                return False
            since, now = self._down_since, self._now()
            try:
                if since is not None and (after_restart or now - since > BLIP):
                    await self._store.games.give_back(since, now)
                    logger.info("Moved every deadline on by %d s of downtime", now - since)
                elif now != self._last_beat:
                    await self._store.timestamps.set("alive", now)
            except Exception:
                self._down_since = since or self._last_beat  # Nobody's move can be saved either.
                raise
            self._last_beat = now
            self._down_since = now if self._offline else None
            return True

    async def overdue(self, limit: int) -> list[Game]:
        return await self._store.games.overdue(self._now(), limit)

    async def enforce(self, game: Game) -> Game:
        """The game, ended if its time is up."""
        if not game.is_overdue(self._now()) or not await self.beat():
            return game
        game = await self._turns.get(game.id)
        return await self._turns.change(game, lambda game: game.timed_out(self._now()))
