"""One game as it is stored, and every change that can happen to it. No I/O."""

from __future__ import annotations

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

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
    TIMEOUT = "timeout"
    # The rest have no result.
    IDLE = "idle"
    LEFT = "left"
    EXPIRED = "expired"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    ADMIN = "admin"
    GONE = "gone"


class Game(NamedTuple):
    id: int
    """The ID of the interaction that started it, so no other database can have used it."""
    guild_id: int
    channel_id: int
    reachable: bool
    """Whether the bot can edit the message between clicks. A user-installed app cannot."""

    size: int
    level: str | None
    """None in a duel."""
    x_id: int | None
    """None for the free seat of an open challenge, and for someone who erased their record."""
    o_id: int | None
    seed: int

    language: str
    x_face: str
    o_face: str
    colour: int

    started_at: int
    move_time: int
    deadline: int
    """For the invitation, then for each move, and in the end for an offer of a rematch."""

    message_id: int | None = None
    host_id: int | None = None
    invited: bool = False
    """True until the invitation is accepted."""
    moves: bytes = b""
    reasoning: str | None = None
    """The decision behind the AI's last move, from `Decision.to_json`."""
    helped: bool = False
    ending: Ending | None = None
    winner: Mark | None = None
    rematch_by: int | None = None
    rematch_id: int | None = None
    revision: int = 0
    """Counts saves. A save succeeds only from the revision that it was loaded at."""

    @property
    def board(self) -> Board:
        return _replay(self.moves, self.size)

    @property
    def ai_to_move(self) -> bool:
        return self.ending is None and self.player(self.board.turn) == AI

    @property
    def is_running_duel(self) -> bool:
        return self.level is None and not self.invited and self.ending is None

    @property
    def is_rated(self) -> bool:
        has_result = self.winner is not None or self.ending is Ending.DRAW
        return has_result and self.level is None and self.guild_id != NO_GUILD

    @property
    def guest_id(self) -> int | None:
        return self.o_id if self.x_id == self.host_id else self.x_id

    def player(self, mark: Mark) -> int | None:
        return self.x_id if mark == "X" else self.o_id

    def mark_of(self, user_id: int) -> Mark:
        if user_id not in (self.x_id, self.o_id):
            raise Refusal("not_your_invitation" if self.invited else "not_your_game")
        return "X" if user_id == self.x_id else "O"

    def check_over(self) -> None:
        if self.ending is None:
            raise Refusal("not_over")

    def last_decision(self) -> tuple[Board, Decision]:
        """The AI's last move, and the position that it was chosen in."""
        if self.reasoning is None:
            raise Refusal("no_ai_move")
        decision = Decision.from_json(self.reasoning)
        return _replay(self.moves[: self.moves.index(decision.move)], self.size), decision

    # Each change returns the game itself when the click came from a message that is out of date.
    # The caller then redraws it, which is the answer that the person needs.

    def accepted(self, user_id: int, now: int) -> Game:
        if not self.invited and user_id not in (self.x_id, self.o_id):
            raise Refusal("seat_taken")
        if self.ending or not self.invited:
            return self
        if user_id == self.host_id:
            raise Refusal("own_invitation")
        seated = self._replace(x_id=self.x_id or user_id, o_id=self.o_id or user_id)
        seated.mark_of(user_id)
        return seated._replace(invited=False, deadline=now + self.move_time)

    def withdrawn(self, user_id: int, ending: Ending) -> Game:
        """An invitation, cancelled by its host or declined by its guest."""
        self.mark_of(user_id)
        if (ending is Ending.CANCELLED) != (user_id == self.host_id):
            raise Refusal("use_cancel" if user_id == self.host_id else "use_decline")
        return self.ended(ending) if self.invited else self

    def moved(self, user_id: int, ply: int, cell: int, now: int) -> Game:
        """After a move that was chosen on the board of `ply` marks."""
        mark = self.mark_of(user_id)
        outdated = ply != len(self.moves) or self.ending or self.invited
        if outdated or (self.ai_to_move and user_id != AI):
            return self
        if mark != self.board.turn:
            raise Refusal("not_your_turn")
        if cell not in self.board.free:
            raise Refusal("cell_taken")
        game = self._replace(moves=self.moves + bytes([cell]), deadline=now + self.move_time)
        if game.board.winner:
            return game.ended(Ending.LINE, mark)
        return game.ended(Ending.DRAW) if game.board.is_over else game

    def answered(self, ply: int, decision: Decision, now: int) -> Game:
        """After the AI's move."""
        if ply != len(self.moves) or self.ending:
            return self
        return self.moved(AI, ply, decision.move, now)._replace(reasoning=decision.to_json())

    def hinted(self, user_id: int) -> Game:
        mark = self.mark_of(user_id)
        if self.ending:
            raise Refusal("over")
        if self.level is None:
            raise Refusal("no_hints_in_duels")
        if mark != self.board.turn:
            raise Refusal("not_your_turn")
        return self._replace(helped=True)

    def resigned(self, user_id: int) -> Game:
        mark = self.mark_of(user_id)
        return self if self.invited else self.ended(Ending.RESIGNED, other(mark))

    def left(self, user_id: int) -> Game:
        self.mark_of(user_id)
        if self.invited:
            return self.ended(Ending.CANCELLED if user_id == self.host_id else Ending.DECLINED)
        return self.ended(Ending.LEFT) if self.level else self.resigned(user_id)

    def is_overdue(self, now: int) -> bool:
        return self.ending is None and now >= self.deadline

    def timed_out(self, now: int) -> Game:
        if not self.is_overdue(now):
            return self
        if self.message_id is None:  # Nobody was ever shown this deadline.
            return self.ended(Ending.GONE)
        if self.is_running_duel:
            return self.ended(Ending.TIMEOUT, other(self.board.turn))
        return self.ended(Ending.EXPIRED if self.invited else Ending.IDLE)

    def ended(self, ending: Ending, winner: Mark | None = None) -> Game:
        """A game ends once: a second ending changes nothing."""
        return self if self.ending else self._replace(ending=ending, winner=winner)


@lru_cache(maxsize=4096)
def _replay(moves: bytes, size: int) -> Board:
    return _replay(moves[:-1], size).play(moves[-1]) if moves else Board(size)
