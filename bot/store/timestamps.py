"""Timestamps that must survive a restart."""

from pathlib import Path
from typing import Literal

from bot.store.backup import read_only
from bot.store.database import Database
from bot.store.failures import explained

Name = Literal["alive", "retrained"]

_GET = "SELECT at FROM moments WHERE name = ?"
SET = "INSERT OR REPLACE INTO moments (name, at) VALUES (?, ?)"


class TimestampTable:
    """Holds the time at which each named event last happened."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, name: Name) -> int | None:
        rows = await self._db.read(_GET, [name])
        return rows[0]["at"] if rows else None

    async def set(self, name: Name, at: int) -> None:
        await self._db.write(SET, [name, at])


def last_alive(path: Path) -> int | None:
    """The running bot's last heartbeat, read without disturbing it."""
    with explained(path), read_only(path) as db:
        row = db.execute(_GET, ["alive"]).fetchone()
    return row[0] if row else None
