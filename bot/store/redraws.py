"""The queue of edits. It is the games whose `redraw_at` has come, so it is saved with them."""

from bot.store.database import Database

_QUEUED = "FROM games INDEXED BY games_to_redraw WHERE redraw_at IS NOT NULL AND reachable"


class RedrawQueue:
    """Reads the head of the queue. A game joins and leaves it by being saved."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def heads(self, now: int, limit: int) -> dict[int, int]:
        """One game for each server or DM, newest first, so that a backlog delays nothing new."""
        rows = await self._db.read_slowly(
            "SELECT iif(guild_id, guild_id, channel_id) AS place, id, max(redraw_at) AS due"
            f" {_QUEUED} AND redraw_at <= ? GROUP BY place ORDER BY due DESC LIMIT ?",
            [now, limit],
        )
        return {row["place"]: row["id"] for row in rows}

    async def next_due(self, now: int) -> int | None:
        ((due,),) = await self._db.read(f"SELECT min(redraw_at) {_QUEUED} AND redraw_at > ?", [now])
        return due if isinstance(due, int) else None

    async def drop(self, game_id: int) -> None:
        await self._db.write("UPDATE games SET redraw_at = NULL WHERE id = ?", [game_id])
