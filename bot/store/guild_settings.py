"""Each server's settings."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from bot.concurrency.batch import Batch
from bot.domain.guild_settings import GuildSettings
from bot.store.database import Database, Execute, placeholders

_DEFAULTS = GuildSettings()


class GuildSettingsTable:
    """Holds the settings of each server whose admins have opened them, as JSON."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._gets = Batch(partial(_get_all, db.read))

    async def get(self, guild_id: int) -> GuildSettings:
        return await self._gets(guild_id)

    async def update(
        self, guild_id: int, change: Callable[[GuildSettings], GuildSettings]
    ) -> GuildSettings:
        async with self._db.transaction() as execute:
            settings = change(*await _get_all(execute, [guild_id]))
            await execute(
                "REPLACE INTO servers VALUES (?, ?)", [guild_id, json.dumps(asdict(settings))]
            )
        return settings


async def _get_all(execute: Execute, guild_ids: list[int]) -> list[GuildSettings]:
    rows = await execute(
        f"SELECT guild_id, settings FROM servers WHERE guild_id IN {placeholders([guild_ids])}",
        guild_ids,
    )
    found = {guild_id: _settings(text) for guild_id, text in rows}
    return [found.get(guild_id, _DEFAULTS) for guild_id in guild_ids]


def _settings(text: str) -> GuildSettings:
    stored = json.loads(text)
    stored.update(channels=tuple(stored["channels"]), roles=tuple(stored["roles"]))
    return GuildSettings(**stored)
