"""Telling a server that is new to the bot from one that it has been in before."""

from dataclasses import dataclass

from bot.db.database import Database


@dataclass(frozen=True)
class Arrivals:
    _db: Database

    async def claim(self, guild_id: int) -> bool:
        """True for one caller in all, and only if the server is not among the bot's memberships."""
        sql = (
            "INSERT INTO memberships (guild_id) VALUES (:guild)"
            " ON CONFLICT (guild_id) DO NOTHING RETURNING guild_id"
        )
        return bool(await self._db.write(sql, guild=guild_id))
