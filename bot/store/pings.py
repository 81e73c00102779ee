"""When each person was last pinged by an invitation, and who wants no notices."""

from bot.store.database import Database


class PingTable:
    """Keeps people from being pinged more than they want."""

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

    async def is_quiet(self, user_id: int) -> bool:
        sql = "SELECT 1 FROM quiet_people WHERE user_id = :user"
        return bool(await self._db.read(sql, user=user_id))

    async def set_quiet(self, user_id: int, *, quiet: bool) -> None:
        await self._db.write(
            "INSERT INTO quiet_people VALUES (:user) ON CONFLICT (user_id) DO NOTHING"
            if quiet
            else "DELETE FROM quiet_people WHERE user_id = :user",
            user=user_id,
        )
