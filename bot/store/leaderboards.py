"""Each server's leaderboards: this season's, which is its ratings, and those of closed seasons."""

from bot.domain.ratings import RIVALS_TO_RANK
from bot.domain.results import Standing
from bot.store import ratings
from bot.store.database import Database

_ORDER = f"ORDER BY rivals >= {RIVALS_TO_RANK} DESC, points DESC, user_id"
_COLUMNS = ", ".join(Standing._fields)
_PRESENT = "FROM ratings WHERE guild_id = :guild AND size = :size"
_CLOSED = "FROM season_places WHERE guild_id = :guild AND size = :size AND season = :season"


class LeaderboardTables:
    """A `season` of None is the present one."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def present_season(self, guild_id: int) -> int:
        return await ratings.present_season(self._db.read, guild_id)

    async def count(self, guild_id: int, variant_id: int, season: int | None) -> int:
        ((count,),) = await self._db.read(
            f"SELECT count(*) {_CLOSED if season else _PRESENT}",
            guild=guild_id,
            size=variant_id,
            season=season,
        )
        return int(count)

    async def leaders(
        self, guild_id: int, variant_id: int, season: int | None, skip: int, limit: int
    ) -> list[Standing]:
        source = f"{_CLOSED} ORDER BY place" if season else f"{_PRESENT} {_ORDER}"
        rows = await self._db.read_slowly(
            f"SELECT {_COLUMNS} {source} LIMIT :limit OFFSET :skip",
            guild=guild_id,
            size=variant_id,
            season=season,
            limit=limit,
            skip=skip,
        )
        return [Standing(*row) for row in rows]

    async def close_season(self, guild_id: int, season: int, now: int) -> bool:
        """Keep its tables and start every rating afresh. False if it is not the present season."""
        async with self._db.transaction(ratings.lock(guild_id)) as execute:
            if season != await ratings.present_season(execute, guild_id):
                return False
            where = {"guild": guild_id, "season": season}
            await execute("INSERT INTO seasons VALUES (:guild, :season, :now)", now=now, **where)
            await execute(
                f"INSERT INTO season_places (guild_id, season, size, place, {_COLUMNS})"
                f" SELECT guild_id, :season, size, row_number() OVER (PARTITION BY size {_ORDER}),"
                f" {_COLUMNS} FROM ratings WHERE guild_id = :guild",
                **where,
            )
            await execute("DELETE FROM ratings WHERE guild_id = :guild", guild=guild_id)
        return True
