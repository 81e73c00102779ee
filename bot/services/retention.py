"""How long data is kept."""

import logging
from collections.abc import Collection

from bot.services.clock import Clock
from bot.settings import Settings
from bot.store import Store

logger = logging.getLogger(__name__)

DAY = 24 * 3600
DAYS_AFTER_REMOVAL = 30


class Retention:
    """Deletes a server's data some time after the bot is removed, and old games if asked to."""

    def __init__(self, settings: Settings, store: Store, clock: Clock) -> None:
        self._keep_days = settings.keep_days
        self._tables = store.retention
        self._clock = clock

    async def joined(self, guild_id: int) -> None:
        await self._tables.set_membership([guild_id], left_at=None)

    async def removed(self, guild_id: int) -> None:
        await self._tables.set_membership([guild_id], left_at=self._clock.now())

    async def take_stock(self, guild_ids: set[int], shards: Collection[int], count: int) -> None:
        """On these shards the bot is in just these servers, so it has left any other."""
        known = await self._tables.memberships(shards, count)
        await self._tables.set_membership(sorted(guild_ids - known), left_at=None)
        await self._tables.set_membership(sorted(known - guild_ids), left_at=self._clock.now())

    async def delete_old(self) -> None:
        now = self._clock.now()
        for guild_id in await self._tables.purge_guilds(now - DAYS_AFTER_REMOVAL * DAY):
            logger.info("Deleted the data of server %d, which removed the bot", guild_id)
        if self._keep_days and (
            count := await self._tables.prune_games(now - self._keep_days * DAY)
        ):
            logger.info("Finished games deleted, as TTT_KEEP_DAYS asks: %d", count)
