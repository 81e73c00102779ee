"""Reading the games that have a result."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from bot.db.database import Database, Row
from bot.db.salvage import check_records, read_record
from bot.features.history.tallies import TALLIES, Tally
from bot.games.game import Game
from bot.games.store import Games
from bot.paging import Page

CHUNK = 1000
GAMES_SHOWN = 4
"""Each has a row of buttons, so more would not fit a phone's screen."""
_HAS_RESULT = "ending IN ('line', 'draw', 'resigned', 'timeout', 'agreed')"
_THEIRS = " UNION ALL ".join(
    f"SELECT id, ended_at FROM games INDEXED BY games_{seat} WHERE {seat}_id != 0"
    f" AND {seat}_id = :user AND {_HAS_RESULT} AND guild_id = :guild"
    for seat in "xo"
)
_RESULTS = f"""
    SELECT id, ended_at, variant_id, level, x_id, x.name AS x_name, o_id, o.name AS o_name,
        ending, winner, event_id, moves, facts
    FROM games
    LEFT JOIN names AS x ON x.user_id = x_id AND x.guild_id = games.guild_id
    LEFT JOIN names AS o ON o.user_id = o_id AND o.guild_id = games.guild_id
    WHERE games.guild_id = :guild AND ended_at IS NOT NULL AND (ended_at, id) < (:ended_at, :id)
    AND {_HAS_RESULT} ORDER BY ended_at DESC, id DESC LIMIT :limit"""


@dataclass(frozen=True)
class History:
    """Reading games can take long, so clicks never queue behind it."""

    _db: Database
    _games: Games

    async def of(self, user_id: int, guild_id: int, page: int) -> Page[Game]:
        source, order = f"({_THEIRS}) AS theirs", "ended_at DESC, id DESC"
        return await self._games.page(
            source, order, page, GAMES_SHOWN, user=user_id, guild=guild_id
        )

    async def tallies(self, user_id: int, guild_id: int) -> dict[tuple[int, str], Tally]:
        """By variant ID and opponent."""
        rows = await TALLIES.select(self._db.read, user_id=user_id, guild_id=guild_id)
        return {(row["variant_id"], row["opponent"]): read_record(Tally, row) for row in rows}

    async def check(self, mend: bool) -> list[str]:
        return await check_records(self._db, TALLIES, Tally, mend)

    async def results(self, guild_id: int) -> AsyncIterator[Sequence[Row]]:
        """A server's, newest first, some at a time."""
        last = {"ended_at": 2**63 - 1, "id": 0}
        while rows := await self._db.read_slowly(_RESULTS, guild=guild_id, limit=CHUNK, **last):
            yield rows
            last = {name: rows[-1][name] for name in last}
