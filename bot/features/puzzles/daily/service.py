"""The daily puzzle. A day begins at midnight UTC, for everyone.

That is the afternoon for some, so each puzzle stays open until the end of the next day.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import NamedTuple

from bot.ai import Ai
from bot.clock import DAY, Clock
from bot.db.database import Execute
from bot.errors import Refusal
from bot.features.puzzles.daily.rules import Streak, streak_of
from bot.features.puzzles.daily.solvers import Solved, Solvers
from bot.features.puzzles.daily.store import DailyTables
from bot.features.puzzles.rules import Attempt
from bot.features.puzzles.service import Move, Pick, Referee
from bot.features.puzzles.store import Puzzlers
from bot.games.access import Access, Request
from bot.games.names import Names
from engine.puzzle import Puzzle
from engine.puzzle.daily import puzzle_for, variant_for

DAYS_OPEN = 2


class DailyCard(NamedTuple):
    """All that one person is shown of one day's puzzle."""

    day: int
    puzzle: Puzzle
    attempt: Attempt
    streak: Streak
    solved: Solved
    """In the server that it is shown in, once the attempt is over."""
    is_named: bool | None
    """Whether lists may name them. None in a DM, and until the attempt is over."""
    today: int
    next_at: int
    other_day: int | None
    """Of today and yesterday, the one that is not shown, if they have yet to finish its puzzle."""
    line: bytes
    """The answer, once they have failed."""


class Record(NamedTuple):
    solved: int
    failed: int
    streak: Streak


def date_of(day: int) -> date:
    return datetime.fromtimestamp(day * DAY, UTC).date()


@dataclass(frozen=True)
class DailyPuzzles:
    """Makes each day's puzzle when it is first asked for, and keeps people's attempts at it."""

    _tables: DailyTables
    _solvers: Solvers
    _puzzlers: Puzzlers
    _referee: Referee
    _access: Access
    _names: Names
    _ai: Ai
    _clock: Clock
    _making: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def today(self) -> int:
        return self._clock.now() // DAY

    @property
    def open_days(self) -> tuple[int, int]:
        return (today := self.today) - 1, today

    async def open(self, request: Request, day: int) -> DailyCard:
        return await self._card(request, day, *await self._load(request, day))

    async def play(self, request: Request, day: int, click: Move | Pick) -> DailyCard:
        puzzle, attempt = await self._load(request, day)
        if change := await self._referee.change_for(request, puzzle, attempt, click):
            attempt = await self._tables.change(request.user_id, day, puzzle, change)
            if attempt.has_failed and request.guild_id:
                await self._add_result(request, day, solved=False)
        return await self._card(request, day, puzzle, attempt)

    async def stored(self) -> list[Puzzle]:
        """Those of the open puzzles that someone has asked for."""
        return [puzzle for day in self.open_days if (puzzle := await self._tables.get(day))]

    async def record(self, user_id: int, guild_id: int, *, own: bool) -> Record:
        """Others see only what was played in their server."""
        tables = self._tables
        results = await (tables.results(user_id) if own else tables.results_in(guild_id, user_id))
        solved = sum(results.values())
        return Record(solved, len(results) - solved, streak_of(results, self.today))

    async def have_tried(self, people: Iterable[int]) -> bool:
        """Whether all of them have made a move in today's."""
        return await self._tables.have_tried(people, self.today)

    async def before_erasing(self, execute: Execute, user_id: int) -> None:
        await self._tables.keep_spent_tries(execute, user_id, self.open_days)

    async def tidy(self) -> float:
        """Gives the seconds until the next puzzle closes."""
        yesterday, today = self.open_days
        await self._tables.forget_spent_tries(before_day=yesterday)
        return (today + 1) * DAY - self._clock.now()

    async def _load(self, request: Request, day: int) -> tuple[Puzzle, Attempt]:
        # It is private, so it clutters no channel and may be played in any.
        await self._access.check_player(request)
        if day not in self.open_days:
            raise Refusal("old_puzzle")
        await self._puzzlers.note(request)
        puzzle = await self._tables.get(day) or await self._make(day)
        return puzzle, await self._tables.attempt(request.user_id, day, puzzle)

    async def _make(self, day: int) -> Puzzle:
        """Not in the AI's pool, whose time limit a slow host would miss at every try."""
        async with self._making:
            while not (puzzle := await self._tables.get(day)):
                await self._ai.compiler.ready(variant_for(date_of(day)))
                await self._tables.add(day, await asyncio.to_thread(puzzle_for, date_of(day)))
        return puzzle

    async def _add_result(self, request: Request, day: int, *, solved: bool) -> None:
        now = self._clock.now()
        await self._tables.add_result(request.guild_id, request.user_id, day, now, solved=solved)

    async def _card(
        self, request: Request, day: int, puzzle: Puzzle, attempt: Attempt
    ) -> DailyCard:
        guild_id = request.guild_id
        if attempt.is_solved and guild_id:
            await self._names.note(request)
            await self._add_result(request, day, solved=True)
        line = await self._referee.answer(request, puzzle, attempt)
        results = await self._tables.results(request.user_id)
        solved, is_named = Solved(), None
        if attempt.is_over and guild_id:
            solved = await self._solvers.of(request, day)
            is_named = not await self._names.unnamed([request.user_id])
        yesterday, today = self.open_days
        other_day = yesterday if day == today else today
        return DailyCard(
            *(day, puzzle, attempt, streak_of(results, today), solved, is_named),
            today=today,
            next_at=(today + 1) * DAY + self._clock.skew(),
            other_day=None if other_day in results else other_day,
            line=line,
        )
