"""Each day's puzzle, people's attempts at it, and who has finished it in each server."""

import asyncio
from collections.abc import Callable, Iterable

from bot.clock import DAY
from bot.concurrency.batch import Batch
from bot.db.database import Database, Execute
from bot.db.tables import Table, digest, person_lock
from bot.features.puzzles.rules import MISS, MOST_MISSES, Attempt
from bot.features.puzzles.store import SINCE
from bot.games.names import MAY_BE_NAMED
from engine.puzzle import Puzzle

PUZZLES = Table("puzzles", ("day",))
ATTEMPTS = Table("attempts", ("user_id", "day"), personal=True)
SOLVERS = Table("solvers", ("guild_id", "day", "user_id"), per_server=True, personal=True)
SPENT_TRIES = Table("spent_tries", ("day", "player"))

FINISHED = f"SELECT at, user_id FROM solvers WHERE {SINCE}"

DAYS_RANKED = 30
_MISSES = f"length(trail) - length(replace(trail, '{MISS}', ''))"
RANKED = (
    f"SELECT user_id, count(*) AS points, count(*) + coalesce(sum({_MISSES}), 0) AS played"
    " FROM solvers LEFT JOIN attempts USING (user_id, day)"
    f" WHERE guild_id = :guild AND day > :now / {DAY} - {DAYS_RANKED} AND solved = 1"
    " GROUP BY user_id"
)
"""A day gives one point at most. A try counts wherever it was made, and a failure costs nothing."""


class DailyTables:
    """A day's first stored puzzle stands, so even processes of two releases serve the same one."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._has_tried = Batch(self._have_each_tried)

    async def get(self, day: int) -> Puzzle | None:
        rows = await PUZZLES.select(self._db.read, ", ".join(Puzzle._fields), day=day)
        return Puzzle(*rows[0]) if rows else None

    async def add(self, day: int, puzzle: Puzzle) -> None:
        await PUZZLES.insert(self._db.write, day=day, **puzzle._asdict())

    async def attempt(self, user_id: int, day: int, puzzle: Puzzle) -> Attempt:
        """A person has one for each day, wherever they play it."""
        return await _attempt(self._db.read, user_id, day, puzzle)

    async def change(
        self, user_id: int, day: int, puzzle: Puzzle, change: Callable[[Attempt], Attempt]
    ) -> Attempt:
        async with self._db.transaction(person_lock(user_id)) as execute:
            attempt = change(await _attempt(execute, user_id, day, puzzle))
            row = (user_id, day, *attempt)
            await ATTEMPTS.upsert(execute, (*ATTEMPTS.key, *Attempt._fields), [row])
        return attempt

    async def have_tried(self, people: Iterable[int], day: int) -> bool:
        """Whether all of them have made a move in it. Every game that ends asks this."""
        return all(await asyncio.gather(*(self._has_tried((who, day)) for who in people)))

    async def results(self, user_id: int) -> dict[int, bool]:
        """Whether they solved it, for each day on which they finished the puzzle anywhere."""
        rows = await self._db.read(
            "SELECT day, moves_left FROM attempts"
            f" WHERE user_id = :user AND (moves_left = 0 OR {_MISSES} >= {MOST_MISSES})",
            user=user_id,
        )
        return {day: moves_left == 0 for day, moves_left in rows}

    async def results_in(self, guild_id: int, user_id: int) -> dict[int, bool]:
        """The same, for the days that one server knows of."""
        rows = await SOLVERS.select(
            self._db.read, "day, solved", user_id=user_id, guild_id=guild_id
        )
        return {day: bool(solved) for day, solved in rows}

    async def add_result(
        self, guild_id: int, user_id: int, day: int, now: int, *, solved: bool
    ) -> None:
        whose = {"guild_id": guild_id, "day": day, "user_id": user_id}
        await SOLVERS.insert(self._db.write, **whose, at=now, solved=int(solved))

    async def keep_spent_tries(self, execute: Execute, user_id: int, days: Iterable[int]) -> None:
        """Before their attempts are erased. Or else one could read the answer and start again."""
        for day in days:
            for (trail,) in await ATTEMPTS.select(execute, "trail", user_id=user_id, day=day):
                if misses := trail.count(MISS):
                    row = (day, digest(day, user_id), misses)
                    await SPENT_TRIES.upsert(execute, (*SPENT_TRIES.key, "misses"), [row])

    async def forget_spent_tries(self, before_day: int) -> None:
        await SPENT_TRIES.purge(self._db, "day < :day", day=before_day)

    async def solvers(self, guild_id: int, day: int, limit: int) -> tuple[list[int], int]:
        """The first few who may be named, and how many there are in all."""
        rows = await self._db.read(
            f"SELECT user_id, {MAY_BE_NAMED} AS is_named, count(*) OVER () FROM solvers"
            " WHERE guild_id = :guild AND day = :day AND solved = 1"
            " ORDER BY is_named DESC, at, user_id LIMIT :limit",
            guild=guild_id,
            day=day,
            limit=limit,
        )
        return [user_id for user_id, is_named, _ in rows if is_named], rows[0][2] if rows else 0

    async def streak_in(self, guild_id: int, today: int) -> int:
        """Days in a row whose puzzle someone there solved. One that is still open ends no run."""
        ((days,),) = await self._db.read(
            "WITH RECURSIVE run (solved_on) AS ("
            " SELECT max(day) FROM solvers WHERE guild_id = :guild AND solved = 1"
            " AND day BETWEEN :last_closed AND :today"
            " UNION ALL SELECT solved_on - 1 FROM run WHERE EXISTS (SELECT 1 FROM solvers"
            " WHERE guild_id = :guild AND solved = 1 AND day = solved_on - 1)"
            ") SELECT count(solved_on) FROM run",
            guild=guild_id,
            last_closed=today - 2,
            today=today,
        )
        return int(days)

    async def _have_each_tried(self, keys: list[tuple[int, int]]) -> list[bool]:
        rows = await ATTEMPTS.select_each(self._db.read, (*ATTEMPTS.key, "trail"), keys)
        tried = {(user_id, day) for user_id, day, trail in rows if trail}
        return [key in tried for key in keys]


async def _attempt(execute: Execute, user_id: int, day: int, puzzle: Puzzle) -> Attempt:
    if rows := await ATTEMPTS.select(execute, ", ".join(Attempt._fields), user_id=user_id, day=day):
        return Attempt(*rows[0])
    spent = await SPENT_TRIES.select(execute, "misses", day=day, player=digest(day, user_id))
    return Attempt.at(puzzle)._replace(trail=MISS * spent[0][0] if spent else "")
