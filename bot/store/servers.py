"""Each server's settings."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import asdict

from bot.server import ServerSettings
from bot.store.database import Database

_SELECT = "SELECT settings FROM servers WHERE guild_id = ?"
_DEFAULTS = ServerSettings()


class ServerTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, guild_id: int) -> ServerSettings:
        return _settings(await self._db.read(_SELECT, [guild_id]))

    async def update(
        self, guild_id: int, change: Callable[[ServerSettings], ServerSettings]
    ) -> ServerSettings:
        async with self._db.transaction() as execute:
            settings = change(_settings(await execute(_SELECT, [guild_id])))
            await execute(
                "REPLACE INTO servers VALUES (?, ?)", [guild_id, json.dumps(asdict(settings))]
            )
        return settings


def _settings(rows: list[sqlite3.Row]) -> ServerSettings:
    if not rows:
        return _DEFAULTS
    stored = json.loads(rows[0]["settings"])
    stored.update(channels=tuple(stored["channels"]), roles=tuple(stored["roles"]))
    return ServerSettings(**stored)
