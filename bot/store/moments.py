"""Moments that must survive a restart."""

from typing import Literal

from bot.store.database import Database

Name = Literal["alive", "retrained"]

SET = "INSERT OR REPLACE INTO moments (name, at) VALUES (?, ?)"


class MomentTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, name: Name) -> int | None:
        rows = await self._db.read("SELECT at FROM moments WHERE name = ?", [name])
        return rows[0]["at"] if rows else None

    async def set(self, name: Name, at: int) -> None:
        await self._db.write(SET, [name, at])
