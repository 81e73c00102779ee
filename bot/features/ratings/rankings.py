"""The kinds of leaderboard that other features declare. They have no seasons."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.clock import Clock
from bot.db.database import Database, Row
from bot.db.tables import digest
from bot.errors import Refusal
from bot.features import Feature, Ranking
from bot.features.ratings.leavers import MOST_LISTED, Leavers, Listed
from bot.features.ratings.store import sanctioned
from bot.games.game import NO_GUILD
from bot.games.names import MAY_BE_NAMED
from bot.paging import PAGE_SIZE, Page, page_of
from engine.variants import AnyVariant

DUELS = "duels"
KINDS = (DUELS, "puzzles", "ai")
"""Posted buttons know a kind by its place here, so this may grow but never change."""


class Entry(NamedTuple):
    place: int
    """Equal results share one."""
    user_id: int
    points: int
    played: int


class Chosen(NamedTuple):
    """One of a server's tables."""

    ranking: Ranking
    guild_id: int
    variant: AnyVariant
    """A kind that has one table for all boards only carries it to the next kind."""


@dataclass(frozen=True)
class Rankings:
    _db: Database
    _leavers: Leavers
    _clock: Clock
    _everyone: Feature

    @property
    def kinds(self) -> list[str]:
        """Those whose feature is installed."""
        declared = {DUELS, *(ranking.kind for ranking in self._everyone.rankings)}
        return [kind for kind in KINDS if kind in declared]

    def choose(self, kind: str, guild_id: int, variant: AnyVariant) -> Chosen:
        if guild_id == NO_GUILD:
            raise Refusal("servers_only")
        for ranking in self._everyone.rankings:
            if ranking.kind == kind:
                return Chosen(ranking, guild_id, variant)
        raise Refusal("unknown_command")

    async def read(self, table: Chosen) -> Sequence[Row]:
        """In order, and still with any leavers.

        All are read, since a sanction is known only by a digest, which SQL cannot work out.
        """
        rows = await self._db.read_slowly(
            f"SELECT user_id, points, played FROM ({table.ranking.query}) AS ranking"
            f" WHERE {MAY_BE_NAMED} ORDER BY points DESC, played, user_id",
            **self._values(table),
        )
        if not (left_out := await sanctioned(self._db.read, table.guild_id)):
            return rows
        return await asyncio.to_thread(
            lambda: [row for row in rows if digest(table.guild_id, row[0]) not in left_out]
        )

    async def listed_from(self, table: Chosen, rows: Sequence[Row], page: int) -> Listed:
        """Those on a page, and the next who would move up into it."""
        onwards = (await self._still_here(table, rows))[page * PAGE_SIZE :]
        people = [row[0] for row in onwards[:MOST_LISTED]]
        return Listed(people, table.ranking.query, self._values(table))

    async def page(self, table: Chosen, rows: Sequence[Row], number: int) -> Page[Entry]:
        return await asyncio.to_thread(_placed, await self._still_here(table, rows), number)

    async def _still_here(self, table: Chosen, rows: Sequence[Row]) -> Sequence[Row]:
        if not (away := await self._leavers.of(table.guild_id)):
            return rows
        return await asyncio.to_thread(lambda: [row for row in rows if row[0] not in away])

    def _values(self, table: Chosen) -> dict[str, object]:
        return {"guild": table.guild_id, "variant": table.variant.id, "now": self._clock.now()}


def _placed(rows: Sequence[Row], number: int) -> Page[Entry]:
    page, places = page_of(rows, number), dict[tuple[int, int], int]()
    for place, (_, points, played) in enumerate(rows[: (page.number + 1) * PAGE_SIZE], 1):
        places.setdefault((points, played), place)
    return page.of(Entry(places[row[1], row[2]], *map(int, row)) for row in page.items)
