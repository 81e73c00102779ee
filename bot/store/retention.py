"""Deleting what is no longer to be kept."""

from collections.abc import Collection

from bot.store.database import Database, Rows, column, upsert

CHUNK = 500
"""Rows are changed this many at a time, so that clicks can save in between."""

_KEYS = {
    "games": "id",
    "tallies": "user_id, guild_id, size, opponent",
    "ratings": "user_id, guild_id, size",
    "meetings": "user_id, guild_id, size, rival",
    "pings": "user_id, guild_id",
    "apprentices": "place",
    "apprentice_strengths": "place, age",
    "teachers": "place, user_id",
    "names": "user_id, guild_id",
    "seasons": "guild_id, season",
    "season_places": "guild_id, season, size, place",
    "sanctions": "guild_id, member",
    "admin_acts": "id",
    "solvers": "guild_id, day, user_id",
    "tournaments": "id",
    "entrants": "tournament_id, number",
    "pairings": "tournament_id, round, x",
    "servers": "guild_id",
    "memberships": "guild_id",  # This goes last, so that an interrupted purge is taken up again.
}


class RetentionTables:
    """Knows which servers the bot has been removed from, and deletes in small steps."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def set_membership(self, guild_ids: list[int], left_at: int | None) -> None:
        for start in range(0, len(guild_ids), CHUNK):
            rows = [(guild_id, left_at) for guild_id in guild_ids[start : start + CHUNK]]
            await upsert(
                self._db.write, Rows("memberships", ("guild_id", "left_at"), rows), ["guild_id"]
            )

    async def memberships(self, shards: Collection[int], shard_count: int) -> set[int]:
        """The servers on these shards that the bot was in when it last looked."""
        rows = await self._db.read_slowly(
            "SELECT guild_id FROM memberships"
            " WHERE left_at IS NULL AND (guild_id >> 22) % :count IN (SELECT shard FROM :shards)",
            count=shard_count,
            shards=column("heartbeats", "shard", list(shards)),
        )
        return {guild_id for (guild_id,) in rows}

    async def purge_guilds(self, cutoff: int) -> list[int]:
        """Delete all about some servers that the bot left by then, unless people play on."""
        left = "SELECT guild_id FROM memberships WHERE left_at <= :cutoff"
        if not await self._db.read(left, cutoff=cutoff):
            return []
        rows = await self._db.read_slowly(
            f"{left} EXCEPT SELECT guild_id FROM games WHERE started_at > :cutoff LIMIT {CHUNK}",
            cutoff=cutoff,
        )
        gone = [guild_id for (guild_id,) in rows]
        for table in _KEYS if gone else ():
            await self._delete(
                table,
                "guild_id IN (SELECT guild_id FROM :gone)",
                gone=column("memberships", "guild_id", gone),
            )
        return gone

    async def prune_games(self, cutoff: int) -> int:
        """Delete the games that had ended by then. The records that they added up to stay."""
        ended = "ending IS NOT NULL AND coalesce(ended_at, started_at) <= :cutoff"
        return await self._delete("games", ended, cutoff=cutoff)

    async def _delete(self, table: str, condition: str, **values: object) -> int:
        key, deleted = _KEYS[table], 0
        find = f"SELECT {key} FROM {table} WHERE {condition} LIMIT {CHUNK}"
        while rows := [tuple(row) for row in await self._db.read_slowly(find, **values)]:
            await self._db.write(
                f"DELETE FROM {table} WHERE ({key}) IN (SELECT * FROM :found)",
                found=Rows(table, tuple(key.split(", ")), rows),
            )
            deleted += len(rows)
        return deleted
