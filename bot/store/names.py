"""People's names, for lists in which a mention could show as a bare number."""

from collections.abc import Collection

from bot.store.database import Database, Rows, column, upsert


class NameTable:
    """Holds each person's last known name in each server."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def remember(self, user_id: int, guild_id: int, name: str) -> None:
        row = Rows("names", ("user_id", "guild_id", "name"), [(user_id, guild_id, name)])
        await upsert(self._db.write, row, ["user_id", "guild_id"])

    async def of(self, guild_id: int, user_ids: Collection[int]) -> dict[int, str]:
        """Those that are known."""
        if not user_ids:
            return {}
        rows = await self._db.read(
            "SELECT user_id, name FROM names"
            " WHERE user_id IN (SELECT user_id FROM :people) AND guild_id = :guild",
            guild=guild_id,
            people=column("names", "user_id", list(user_ids)),
        )
        return {user_id: str(name) for user_id, name in rows}
