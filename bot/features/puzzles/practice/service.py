"""Practice: one puzzle after another, each near the person's own rating."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import Refusal
from bot.features.puzzles.daily.service import DailyPuzzles
from bot.features.puzzles.practice.rules import EASIER_BY, Practice, Progress, choose
from bot.features.puzzles.practice.store import PracticeTables
from bot.features.puzzles.practice.supply import Supply
from bot.features.puzzles.rules import Attempt
from bot.features.puzzles.service import Move, Pick, Referee
from bot.features.puzzles.store import Puzzlers
from bot.games.access import Access, Request
from bot.games.store import Games
from engine.puzzle import WAYS_TO_TURN, Puzzle, key_of
from engine.variants import WITH_PUZZLES


class PracticeCard(NamedTuple):
    practice: Practice
    line: bytes = b""
    """The answer, once they have failed."""


@dataclass(frozen=True)
class PracticePuzzles:
    """Dealing a puzzle takes it from the stock, so it never waits for a solver."""

    _tables: PracticeTables
    _daily: DailyPuzzles
    _puzzlers: Puzzlers
    _referee: Referee
    _supply: Supply
    _access: Access
    _games: Games

    async def deal(self, request: Request, variant_id: int | None, after: int = 0) -> PracticeCard:
        """A new puzzle, if the last has its result, or is unrated and has the ID `after`.

        With no board, it is the one that they last practised.
        """
        await self._admit(request)
        if variant_id is None:
            latest = (each.puzzle.variant_id for each in await self._tables.of(request.user_id))
            variant_id = next(latest, min(WITH_PUZZLES))
        if variant_id not in WITH_PUZZLES:
            raise Refusal("old_practice")
        stock = await self._tables.stock(variant_id)
        secret = await self._not_to_give_away(request.user_id, variant_id)
        used_up: list[int] = []

        def deal(last: Practice | None, missed: Puzzle | None) -> Practice:
            if last and not (last.has_result or (last.id == after and not last.is_at_stake)):
                return last
            progress = last.progress if last else Progress()
            seen = progress.seen_keys + secret
            if missed and progress.is_due_their_own and missed.key not in seen:
                puzzle, difficulty = missed, None
            else:
                choice = choose(stock, progress.rating - secrets.randbelow(EASIER_BY), seen)
                used_up.extend(choice.used_up)
                puzzle, difficulty = stock[choice.chosen]
                puzzle = puzzle.turned(secrets.randbelow(WAYS_TO_TURN))
            progress = progress.shown(puzzle, own=difficulty is None)
            return Practice(progress, puzzle, Attempt.at(puzzle), request.id, difficulty)

        practice = await self._tables.deal(request.user_id, variant_id, deal)
        self._supply.after_deal(request.user_id, variant_id, used_up)
        return PracticeCard(practice)

    async def play(self, request: Request, practice_id: int, click: Move | Pick) -> PracticeCard:
        await self._admit(request)
        theirs = (each for each in await self._tables.of(request.user_id) if each.id == practice_id)
        if not (seen := next(theirs, None)):
            raise Refusal("old_practice")
        if change := await self._referee.change_for(request, seen.puzzle, seen.attempt, click):
            seen = await self._change(
                request, practice_id, lambda now: now.with_attempt(change(now.attempt))
            )
        return await self._card(request, seen)

    async def give_up(self, request: Request, practice_id: int) -> PracticeCard:
        await self._admit(request)
        practice = await self._change(request, practice_id, Practice.given_up)
        return await self._card(request, practice)

    async def record(self, user_id: int) -> dict[int, Progress]:
        """By board, for those on which a puzzle has counted."""
        boards = {each.puzzle.variant_id: each.progress for each in await self._tables.of(user_id)}
        return {board: each for board, each in sorted(boards.items()) if each.solved or each.failed}

    async def _admit(self, request: Request) -> None:
        await self._access.check_player(request)
        await self._puzzlers.note(request)

    async def _not_to_give_away(self, user_id: int, variant_id: int) -> list[int]:
        """The keys of the open daily puzzles, and of the person's games that are under way."""
        games = await self._games.open_of(user_id, None)
        keys = [key_of(variant_id, game.moves) for game in games if game.variant_id == variant_id]
        return keys + [puzzle.key for puzzle in await self._daily.stored()]

    async def _change(
        self, request: Request, practice_id: int, change: Callable[[Practice], Practice]
    ) -> Practice:
        if not (practice := await self._tables.change(request.user_id, practice_id, change)):
            raise Refusal("old_practice")
        return practice

    async def _card(self, request: Request, practice: Practice) -> PracticeCard:
        line = await self._referee.answer(request, practice.puzzle, practice.attempt)
        return PracticeCard(practice, line)
