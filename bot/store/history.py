"""Reading the games that have a result."""

from collections.abc import AsyncIterator

from bot.domain.clocks import DAY
from bot.domain.game import Game
from bot.domain.history import Day, Result
from bot.store import game_rows
from bot.store.database import Database

CHUNK = 1000
_HAS_RESULT = "ending IN ('line', 'draw', 'resigned', 'timeout', 'agreed')"
_THEIRS = " UNION ALL ".join(
    f"SELECT id, ended_at FROM games INDEXED BY games_{seat} WHERE {seat}_id != 0"
    f" AND {seat}_id = :user AND {_HAS_RESULT} AND guild_id = :guild"
    for seat in "xo"
)
_RESULTS = f"""
    SELECT id, ended_at, size, level, x_id, x.name, o_id, o.name, ending, winner,
        iif(x_points IS NULL, NULL, x_change), iif(o_points IS NULL, NULL, o_change),
        tournament_id, moves
    FROM games
    LEFT JOIN names AS x ON x.user_id = x_id AND x.guild_id = games.guild_id
    LEFT JOIN names AS o ON o.user_id = o_id AND o.guild_id = games.guild_id
    WHERE games.guild_id = :guild AND ended_at IS NOT NULL AND (ended_at, id) < (:ended_at, :id)
    AND {_HAS_RESULT} ORDER BY ended_at DESC, id DESC LIMIT :limit"""
_SEATS = " UNION ALL ".join(
    f"SELECT ended_at - ended_at % {DAY} AS begins_at, nullif({seat}_id, 0) AS player FROM games"
    f" WHERE guild_id = :guild AND ended_at >= :since AND {_HAS_RESULT}"
    for seat in "xo"
)


class History:
    """All of these reads can be long, so clicks never queue behind them."""

    def __init__(self, db: Database) -> None:
        self._read = db.read_slowly

    async def count(self, user_id: int, guild_id: int) -> int:
        sql = f"SELECT count(*) FROM ({_THEIRS}) AS theirs"
        ((count,),) = await self._read(sql, user=user_id, guild=guild_id)
        return int(count)

    async def of(self, user_id: int, guild_id: int, skip: int, limit: int) -> list[Game]:
        """Newest first."""
        order = "ORDER BY ended_at DESC, id DESC"
        return await game_rows.select(
            self._read,
            f"{game_rows.SELECT} WHERE id IN"
            f" (SELECT id FROM ({_THEIRS}) AS theirs {order} LIMIT :limit OFFSET :skip) {order}",
            user=user_id,
            guild=guild_id,
            limit=limit,
            skip=skip,
        )

    async def results(self, guild_id: int) -> AsyncIterator[list[Result]]:
        """A server's, newest first, some at a time."""
        last = {"ended_at": 2**63 - 1, "id": 0}
        while rows := await self._read(_RESULTS, guild=guild_id, limit=CHUNK, **last):
            yield [Result(*row) for row in rows]
            last = {name: rows[-1][name] for name in last}

    async def days(self, guild_id: int, since: int) -> list[Day]:
        """Those on which there was a game."""
        rows = await self._read(
            f"SELECT begins_at, count(*), count(DISTINCT player) FROM ({_SEATS}) AS seats"
            " GROUP BY begins_at",
            guild=guild_id,
            since=since,
        )
        return [Day(begins_at, seats // 2, players) for begins_at, seats, players in rows]
