"""When each person was last pinged by an invitation."""

from bot.store.database import Database


class PingTable:
    """Keeps invitations from pinging one person again and again."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def claim(self, user_id: int, guild_id: int, now: int, gap: int) -> bool:
        """Record a ping, unless there was one in the last `gap` seconds."""
        rows = await self._db.write(
            "INSERT INTO pings VALUES (:user, :guild, :now)"
            " ON CONFLICT (user_id, guild_id) DO UPDATE SET at = :now"
            " WHERE pings.at NOT BETWEEN :since AND :now RETURNING at",
            user=user_id,
            guild=guild_id,
            now=now,
            since=now - gap + 1,
        )
        return bool(rows)
