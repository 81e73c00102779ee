"""The queue of edits. It is the games whose `redraw_at` has come, so it is saved with them."""

from bot.store.database import Database
from bot.store.heartbeats import ON_MY_SHARDS

_QUEUED = (
    "FROM games INDEXED BY games_to_redraw"
    f" WHERE redraw_at IS NOT NULL AND reachable = 1 AND {ON_MY_SHARDS}"
)
_PLACE = "iif(guild_id = 0, channel_id, guild_id)"


class RedrawQueue:
    """Reads this process's part of the queue. A game joins and leaves it by being saved."""

    def __init__(self, db: Database, process_id: int) -> None:
        self._db = db
        self._me = process_id

    async def heads(self, now: int, limit: int) -> dict[int, int]:
        """One game for each server or DM, newest first, so that a backlog delays nothing new."""
        rows = await self._db.read_slowly(
            f"SELECT place, id FROM (SELECT {_PLACE} AS place, id, redraw_at,"
            f" row_number() OVER (PARTITION BY {_PLACE} ORDER BY redraw_at DESC) AS turn"
            f" {_QUEUED} AND redraw_at <= :now"
            ") AS due WHERE turn = 1 ORDER BY redraw_at DESC LIMIT :limit",
            me=self._me,
            now=now,
            limit=limit,
        )
        return {row["place"]: row["id"] for row in rows}

    async def count_due(self, now: int) -> int:
        ((count,),) = await self._db.read_slowly(
            f"SELECT count(*) {_QUEUED} AND redraw_at <= :now", me=self._me, now=now
        )
        return int(count)

    async def next_due(self, now: int) -> int | None:
        rows = await self._db.read(
            f"SELECT redraw_at {_QUEUED} AND redraw_at > :now ORDER BY redraw_at LIMIT 1",
            me=self._me,
            now=now,
        )
        return next((due for (due,) in rows if isinstance(due, int)), None)

    async def drop(self, game_id: int) -> None:
        await self._db.write("UPDATE games SET redraw_at = NULL WHERE id = :id", id=game_id)
