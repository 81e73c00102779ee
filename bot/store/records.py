"""Reading and erasing people's records. Nothing here reads more as games pile up."""

from bot.domain.results import PEOPLE, Standing, Tally
from bot.store.database import Database


class RecordTables:
    """Reads the tallies and ratings that `finish` writes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def tallies(self, user_id: int, guild_id: int) -> dict[tuple[int, str], Tally]:
        """By variant ID and opponent."""
        rows = await self._db.read(
            f"SELECT size, opponent, {', '.join(Tally._fields)} FROM tallies"
            " WHERE user_id = ? AND guild_id = ?",
            [user_id, guild_id],
        )
        return {(variant_id, opponent): Tally(*counts) for variant_id, opponent, *counts in rows}

    async def points(self, user_id: int, guild_id: int) -> dict[int, float]:
        """By variant ID."""
        rows = await self._db.read(
            "SELECT size, points FROM ratings WHERE user_id = ? AND guild_id = ?",
            [user_id, guild_id],
        )
        return {row["size"]: row["points"] for row in rows}

    async def count_rated(self, guild_id: int, variant_id: int) -> int:
        ((count,),) = await self._db.read(
            "SELECT count(*) FROM ratings WHERE guild_id = ? AND size = ?", [guild_id, variant_id]
        )
        return int(count)

    async def leaders(
        self, guild_id: int, variant_id: int, skip: int, limit: int
    ) -> list[Standing]:
        order = "ORDER BY rivals DESC, points DESC, user_id"
        rows = await self._db.read(
            f"SELECT {', '.join(Standing._fields)} FROM ("
            "  SELECT user_id, guild_id, size, points, rivals FROM ratings"
            f" WHERE guild_id = ? AND size = ? {order} LIMIT ? OFFSET ?"
            f") CROSS JOIN tallies USING (user_id, guild_id, size) WHERE opponent = ? {order}",
            [guild_id, variant_id, limit, skip, PEOPLE],
        )
        return [Standing(*row) for row in rows]

    async def erase(self, user_id: int) -> None:
        """In every server. Finished games stay, without this person; open ones play on."""
        async with self._db.transaction() as execute:
            for table in ("tallies", "ratings", "meetings", "pings"):
                await execute(f"DELETE FROM {table} WHERE user_id = ?", [user_id])
            cleared = (
                f"{c} = nullif({c}, :user)" for c in ("x_id", "o_id", "host_id", "rematch_by")
            )
            await execute(
                f"UPDATE games SET {', '.join(cleared)}, revision = revision + 1"
                " WHERE (x_id = :user OR o_id = :user) AND ending IS NOT NULL",
                {"user": user_id},
            )
