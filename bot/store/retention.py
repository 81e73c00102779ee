"""Deleting what is no longer to be kept."""

import json
from collections.abc import Collection

from bot.store.database import Database, flatten, placeholders

CHUNK = 500
"""Rows are deleted this many at a time, so that clicks can save in between."""

_KEYS = {
    "games": "id",
    "tallies": "user_id, guild_id, size, opponent",
    "ratings": "user_id, guild_id, size",
    "meetings": "user_id, guild_id, size, rival",
    "pings": "user_id, guild_id",
    "servers": "guild_id",
    "memberships": "guild_id",  # This goes last, so that an interrupted purge is taken up again.
}


class RetentionTables:
    """Knows which servers the bot has been removed from, and deletes in small steps."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def set_membership(self, guild_id: int, left_at: int | None) -> None:
        await self._db.write("REPLACE INTO memberships VALUES (?, ?)", [guild_id, left_at])

    async def set_all_memberships(self, guild_ids: Collection[int], now: int) -> None:
        """The bot is in exactly these, so it was removed from any other while it was away."""
        values = {"ids": json.dumps(list(guild_ids)), "now": now}
        async with self._db.transaction() as execute:
            await execute("UPDATE memberships SET left_at = :now WHERE left_at IS NULL", values)
            await execute(
                "REPLACE INTO memberships SELECT value, NULL FROM json_each(:ids)", values
            )

    async def purge_guilds(self, cutoff: int) -> list[int]:
        """Delete all about each server that the bot left by then, unless people play on."""
        left = "SELECT guild_id FROM memberships WHERE left_at <= :cutoff"
        if not await self._db.read(left, {"cutoff": cutoff}):
            return []
        rows = await self._db.read_slowly(
            f"{left} EXCEPT SELECT guild_id FROM games WHERE started_at > :cutoff",
            {"cutoff": cutoff},
        )
        gone = [guild_id for (guild_id,) in rows]
        for table in _KEYS if gone else ():
            await self._delete(
                table, "guild_id IN (SELECT value FROM json_each(?))", json.dumps(gone)
            )
        return gone

    async def prune_games(self, cutoff: int) -> int:
        """Delete the games that had ended by then. The records that they added up to stay."""
        ended = "ending IS NOT NULL AND coalesce(ended_at, started_at) <= ?"
        return await self._delete("games", ended, cutoff)

    async def _delete(self, table: str, condition: str, value: object) -> int:
        key, deleted = _KEYS[table], 0
        find = f"SELECT {key} FROM {table} WHERE {condition} LIMIT {CHUNK}"
        while rows := [tuple(row) for row in await self._db.read_slowly(find, [value])]:
            await self._db.write(
                f"DELETE FROM {table} WHERE ({key}) IN"
                f" (SELECT * FROM (VALUES {placeholders(rows)}))",
                flatten(rows),
            )
            deleted += len(rows)
        return deleted
