"""One game as it is stored, and every change that can happen to it. No I/O."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from bot.errors import Refusal
from engine import Board
from engine.board import Mark, other
from engine.decision import Decision

AI = 0
"""The AI's user ID. Discord has no user 0."""
NO_GUILD = 0
"""The guild ID of a game in a DM."""


class Ending(StrEnum):
    LINE = "line"
    DRAW = "draw"
    RESIGNED = "resigned"
    GONE = "gone"


@dataclass(frozen=True)
class Game:
    id: int
    """The ID of the interaction that started it, so no other database can have used it."""
    guild_id: int
    channel_id: int
    size: int
    level: str | None
    """None in a duel."""
    x_id: int | None
    o_id: int | None
    seed: int
    language: str
    started_at: int
    message_id: int | None = None
    moves: bytes = b""
    ending: Ending | None = None
    winner: Mark | None = None
    rematch_id: int | None = None
    reasoning: str | None = None
    """The decision behind the AI's last move, from `Decision.to_json`."""
    helped: bool = False
    revision: int = 0
    """Counts saves. A save succeeds only from the revision that it was loaded at."""

    @cached_property
    def board(self) -> Board:
        return Board.from_moves(self.moves, self.size)

    @property
    def ai_to_move(self) -> bool:
        return self.ending is None and self.player(self.board.turn) == AI

    def player(self, mark: Mark) -> int | None:
        return self.x_id if mark == "X" else self.o_id

    def mark_of(self, user_id: int) -> Mark:
        if user_id not in (self.x_id, self.o_id):
            raise Refusal("not_your_game")
        return "X" if user_id == self.x_id else "O"

    def moved(self, user_id: int, ply: int, cell: int) -> Game:
        """After a move chosen on the board of `ply` marks; unchanged if that board is outdated."""
        mark = self.mark_of(user_id)
        if ply != len(self.moves) or self.ending or (self.ai_to_move and user_id != AI):
            return self
        if mark != self.board.turn:
            raise Refusal("not_your_turn")
        if cell not in self.board.free:
            raise Refusal("cell_taken")
        game = replace(self, moves=self.moves + bytes([cell]))
        if game.board.winner:
            return game.ended(Ending.LINE, mark)
        return game.ended(Ending.DRAW) if game.board.is_over else game

    def answered(self, ply: int, decision: Decision) -> Game:
        """After the AI's move."""
        game = self.moved(AI, ply, decision.move)
        return self if game is self else replace(game, reasoning=decision.to_json())

    def last_decision(self) -> tuple[Board, Decision]:
        """The AI's last move, and the position that it was chosen in."""
        if self.reasoning is None:
            raise Refusal("no_ai_move")
        decision = Decision.from_json(self.reasoning)
        return Board.from_moves(self.moves[: self.moves.index(decision.move)], self.size), decision

    def hinted(self, user_id: int) -> Game:
        mark = self.mark_of(user_id)
        if self.ending:
            raise Refusal("over")
        if self.level is None:
            raise Refusal("no_hints_in_duels")
        if mark != self.board.turn:
            raise Refusal("not_your_turn")
        return replace(self, helped=True)

    def check_over(self) -> None:
        if self.ending is None:
            raise Refusal("not_over")

    def resigned(self, user_id: int) -> Game:
        return self.ended(Ending.RESIGNED, other(self.mark_of(user_id)))

    def ended(self, ending: Ending, winner: Mark | None = None) -> Game:
        """A game ends once: a second ending changes nothing."""
        return self if self.ending else replace(self, ending=ending, winner=winner)
