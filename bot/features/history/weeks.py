"""How many members play in a server each week, and how many of them for the first time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.clock import DAY, Clock
from bot.db.database import Database, Execute, Rows
from bot.db.tables import Table, person_lock
from bot.games.ending import Consequence
from bot.games.game import Game

WEEK = 7 * DAY
WEEKS_SHOWN = 6
SINCE_MONDAY = 3 * DAY
"""Unix time begins on a Thursday."""

ACTIVE = Table("active_weeks", ("guild_id", "week", "user_id"), per_server=True, personal=True)
FIRST = Table("first_weeks", ("guild_id", "user_id"), per_server=True, personal=True)


class Week(NamedTuple):
    begins_at: int
    new: int
    returning: int

    @property
    def active(self) -> int:
        return self.new + self.returning


def week_of(moment: int) -> int:
    return moment - (moment + SINCE_MONDAY) % WEEK


@dataclass(frozen=True)
class Weeks:
    """It reads no game, so neither a great many of them nor their deletion makes a difference."""

    _db: Database
    _clock: Clock

    async def of(self, guild_id: int, activities: Sequence[str]) -> list[Week]:
        """The last weeks, up to this one. `activities` are queries, which count as games do."""
        others = "".join(
            f" UNION SELECT at - (at + {SINCE_MONDAY}) % {WEEK}, user_id FROM ({query}) AS other"
            for query in activities
        )
        oldest, own = self._oldest, "SELECT week, user_id FROM {} WHERE guild_id = :guild"
        new = await self._count(
            f"SELECT min(week) AS week FROM ({own.format(FIRST.name)}{others}) AS ever"
            " GROUP BY user_id",
            guild=guild_id,
            since=0,
        )
        active = await self._count(
            f"{own.format(ACTIVE.name)} AND week >= :since{others}", guild=guild_id, since=oldest
        )
        return [
            Week(at, new.get(at, 0), max(0, active.get(at, 0) - new.get(at, 0)))
            for at in range(oldest, oldest + WEEKS_SHOWN * WEEK, WEEK)
        ]

    async def forget_old(self) -> None:
        await ACTIVE.purge(self._db, "week < :oldest", oldest=self._oldest)

    async def _count(self, source: str, **values: int) -> dict[int, int]:
        sql = f"SELECT week, count(*) FROM ({source}) AS members GROUP BY week"
        return {row[0]: row[1] for row in await self._db.read_slowly(sql, **values)}

    @property
    def _oldest(self) -> int:
        return week_of(self._clock.now()) - (WEEKS_SHOWN - 1) * WEEK


async def note_when_it_ends(game: Game) -> Consequence | None:
    people = game.scores() if game.guild_id else {}
    return Consequence(_note, [person_lock(user_id) for user_id in people]) if people else None


async def _note(execute: Execute, games: list[Game]) -> None:
    """Only a person's first game of a week writes anything."""
    rows = [
        (game.guild_id, week_of(game.ended_at or game.started_at), user_id)
        for game in games
        for user_id in game.scores()
    ]
    columns = ", ".join(ACTIVE.key)
    for table in (ACTIVE, FIRST):
        added = await execute(
            f"INSERT INTO {table.name} ({columns}) SELECT * FROM :rows WHERE true"
            f" ON CONFLICT ({', '.join(table.key)}) DO NOTHING RETURNING week",
            rows=Rows(ACTIVE.name, ACTIVE.key, rows),
        )
        if not added:
            return
