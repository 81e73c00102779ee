"""Each server's settings."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

from pydantic import TypeAdapter

from bot.concurrency.batch import Batch
from bot.domain.guild_settings import GuildSettings
from bot.errors import Refusal
from bot.store.database import Database, Execute, Rows, column, upsert
from bot.store.salvage import describe, report, salvage
from engine.variants import LEVELS

_DEFAULTS = GuildSettings()
_SETTINGS = TypeAdapter(GuildSettings)
_NAMES = asdict(_DEFAULTS).keys()


class GuildSettingsTable:
    """Holds the settings of each server whose admins have opened them, as JSON."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._gets = Batch(partial(_get_all, db.read))

    async def get(self, guild_id: int) -> GuildSettings:
        return await self._gets(guild_id)

    async def speaking(self, language: str) -> list[int]:
        """The servers that have chosen this language."""
        sql = "SELECT guild_id FROM servers WHERE settings LIKE :chosen"
        rows = await self._db.read_slowly(sql, chosen=f'%"language": "{language}"%')
        return [guild_id for (guild_id,) in rows]

    async def update(
        self, guild_id: int, change: Callable[[GuildSettings], GuildSettings]
    ) -> GuildSettings:
        async with self._db.transaction(f"settings {guild_id}") as execute:
            settings = change(*await _get_all(execute, [guild_id]))
            row = (guild_id, json.dumps(asdict(settings)))
            await upsert(execute, Rows("servers", ("guild_id", "settings"), [row]), ["guild_id"])
        return settings


async def _get_all(execute: Execute, guild_ids: list[int]) -> list[GuildSettings]:
    rows = await execute(
        "SELECT guild_id, settings FROM servers WHERE guild_id IN (SELECT guild_id FROM :ids)",
        ids=column("servers", "guild_id", guild_ids),
    )
    found = {}
    for guild_id, text in rows:
        found[guild_id], damage = check_settings(guild_id, text)
        if damage:
            report(damage)
    return [found.get(guild_id, _DEFAULTS) for guild_id in guild_ids]


def check_settings(guild_id: int, text: str) -> tuple[GuildSettings, str | None]:
    """The settings, and what is damaged in them, if anything. That takes its default."""
    try:
        stored = dict(json.loads(text))
        settings, bad = salvage(_SETTINGS, stored, {})
        bad += sorted(stored.keys() - _NAMES)
    except (ValueError, TypeError, Refusal):
        settings, bad = _DEFAULTS, ["all"]
    if settings.level not in LEVELS:
        settings, bad = replace(settings, level=_DEFAULTS.level), [*bad, "level"]
    return settings, describe(f"the settings of server {guild_id}", bad) if bad else None
