"""One game as it is stored, and every change that can happen to it."""

from __future__ import annotations

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from bot.domain.clocks import CONFIRM_WITHIN, HIDDEN_TIME, SLOW, offer_time, reminder_time
from bot.errors import Refusal
from engine.decision import Decision
from engine.position import SIDES, Mark, Position, other
from engine.variant import APPRENTICE
from engine.variants import BY_ID, AnyVariant
from engine.variants.three.apprentice.lessons import LessonKind

AI = 0
"""This is the AI's user ID. Discord has no user 0."""
NO_GUILD = 0
"""This is the guild ID of a game in a DM."""


class Mode(StrEnum):
    """Who plays whom."""

    AGAINST_AI = "ai"
    DUEL = "duel"


class Ending(StrEnum):
    """Why a game is over."""

    LINE = "line"
    DRAW = "draw"
    RESIGNED = "resigned"
    TIMEOUT = "timeout"
    AGREED = "agreed"
    # The rest have no result.
    UNSTARTED = "unstarted"
    IDLE = "idle"
    LEFT = "left"
    EXPIRED = "expired"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    ADMIN = "admin"
    GONE = "gone"
    DAMAGED = "damaged"


class Game(NamedTuple):
    """A game from its invitation to its result. It is immutable: each change gives a new record.

    Times are Unix seconds.
    """

    id: int
    """This is the ID of the interaction that started it, so no other database can have used it."""
    guild_id: int
    channel_id: int
    reachable: bool
    """The bot can edit the message between clicks, unless it is here only as a user's app."""

    variant_id: int
    mode: Mode
    level: str | None
    """This is the AI's level, in a game against the AI."""
    x_id: int | None
    """A seat is None while a challenge is open, and after its player has erased their record."""
    o_id: int | None
    seed: int

    language: str
    x_face: str
    o_face: str
    colour: int

    started_at: int
    move_time: int
    expires_at: int | None = None
    """An invitation, a game against the AI or a hidden duel closes then, if nothing happens."""
    move_due_at: int | None = None
    """In a duel, the player to move loses then. It is None while the clock stands still."""
    remind_at: int | None = None
    """In a slow duel, the player to move is warned then. It is None once they have been."""

    message_id: int | None = None
    old_message_id: int | None = None
    """The board was in this message until it was brought down, and that does not say so yet."""
    tournament_id: int | None = None
    host_id: int | None = None
    invited: bool = False
    """This stays True until the invitation is accepted."""
    moves: bytes = b""
    picked: int | None = None
    """With a free choice, the player to move has picked this small board, and may still go back."""
    reasoning: str | None = None
    """This is the decision behind the AI's last move, from `Decision.to_json`."""
    helped: bool = False
    ending: Ending | None = None
    winner: Mark | None = None

    x_points: int | None = None
    """These are each player's rating after a rated duel, and how far the duel moved it."""
    o_points: int | None = None
    x_change: int = 0
    o_change: int = 0

    draw_by: Mark | None = None
    """This side has offered a draw, which stands until the other side moves."""
    rematch_by: int | None = None
    """In a duel, this is whoever asked for a rematch first."""
    rematch_offer_ends_at: int | None = None
    rematch_id: int | None = None

    hidden: bool = False
    """The message is not known to show the present turn, so nobody can lose on time."""
    doubt_until: int = 0
    """Until then an old edit may still land on top of a newer one."""
    redraw_at: int | None = None
    """The message is due an edit from then on. This is the game's place in the queue of edits."""
    ping_id: int | None = None
    """This person has to act after a wait, and has not been told yet."""

    ai_name: str | None = None
    """This is what the apprentice was called when the game began, if it had a name."""
    lesson: LessonKind | None = None
    lesson_number: int = 0
    """These two are the `Lesson` that the apprentice took from the finished game."""

    ended_at: int | None = None
    revision: int = 0
    """This counts saves. A save succeeds only from the revision that it was loaded at."""
    damaged: bool = False
    """The stored row could not be read whole, so it can only be closed. This is not stored."""

    @property
    def variant(self) -> AnyVariant:
        return BY_ID[self.variant_id]

    @property
    def board(self) -> Position:
        return replay(self.moves, self.variant_id)

    @property
    def ai_to_move(self) -> bool:
        return self.to_move == AI

    @property
    def is_duel(self) -> bool:
        return self.mode is Mode.DUEL

    @property
    def is_against_apprentice(self) -> bool:
        return self.level == APPRENTICE

    @property
    def place(self) -> int:
        """Its server, or else the channel of its DM."""
        return self.guild_id or self.channel_id

    @property
    def is_running_duel(self) -> bool:
        return self.is_duel and not self.invited and self.ending is None

    @property
    def has_lost_its_board(self) -> bool:
        """Whether its message was deleted, and only a player can bring it back."""
        return self.hidden and self.message_id is None and self.redraw_at is None

    @property
    def has_result(self) -> bool:
        return self.winner is not None or self.ending in (Ending.DRAW, Ending.AGREED)

    @property
    def was_given_up_early(self) -> bool:
        """Whether it ended with fewer than 4 moves on 3×3, 6 on 5×5, or 10 in Ultimate."""
        return not self.is_played_out and len(self.moves) <= self.board.size

    @property
    def is_played_out(self) -> bool:
        return self.ending in (Ending.LINE, Ending.DRAW) and not self.damaged

    @property
    def is_rated(self) -> bool:
        return self.has_result and self.is_duel and self.guild_id != NO_GUILD

    @property
    def allows_rematch(self) -> bool:
        both_known = None not in (self.x_id, self.o_id)
        return self.ending is not None and both_known and not (self.invited or self.tournament_id)

    @property
    def to_move(self) -> int | None:
        return None if self.ending or self.invited else self.player(self.board.turn)

    @property
    def link(self) -> str:
        """The address of its message, or of its channel if the message is lost."""
        return link_to(self.guild_id, self.channel_id, self.message_id)

    @property
    def guest_id(self) -> int | None:
        return self.o_id if self.x_id == self.host_id else self.x_id

    def player(self, mark: Mark) -> int | None:
        return self.x_id if mark == "X" else self.o_id

    def rating_of(self, mark: Mark) -> tuple[int | None, int]:
        return (self.x_points, self.x_change) if mark == "X" else (self.o_points, self.o_change)

    def opponent_of(self, user_id: int) -> int | None:
        return self.player(other(self.mark_of(user_id)))

    def mark_of(self, user_id: int) -> Mark:
        if user_id not in (self.x_id, self.o_id):
            raise Refusal("not_your_invitation" if self.invited else "not_your_game")
        return "X" if user_id == self.x_id else "O"

    def check_over(self) -> None:
        if self.ending is None:
            raise Refusal("not_over")

    def last_decision(self) -> tuple[Position, Decision]:
        """The AI's last move, and the position that it was chosen in."""
        if self.reasoning is None:
            raise Refusal("no_ai_move")
        decision = Decision.from_json(self.reasoning)
        return self.board_after(self.moves.index(decision.move)), decision

    def board_after(self, ply: int) -> Position:
        return replay(self.moves[:ply], self.variant_id)

    def with_new_turn(self, now: int) -> Game:
        """A duel's clock waits until the turn has been shown. `screen.after_edit` starts it."""
        if self.is_duel:
            return self.out_of_sight(now)._replace(redraw_at=now + CONFIRM_WITHIN)
        return self.with_clock(now)

    def with_clock(self, now: int) -> Game:
        """With the full time for a move ahead of whoever is to make it."""
        if self.is_duel:
            due = now + self.move_time
            remind_at = reminder_time(due, self.move_time)
            return self._replace(
                hidden=False, move_due_at=due, remind_at=remind_at, expires_at=None
            )
        return self._replace(hidden=False, expires_at=now + self.move_time)

    def out_of_sight(self, now: int) -> Game:
        """With the clock stopped, because the player to move may not be able to see or play."""
        if self.ending or self.invited:
            return self
        if self.is_duel and not self.hidden:
            # A whole tournament waits for each of its games.
            wait = offer_time(self.move_time) if self.tournament_id else HIDDEN_TIME
            return self._replace(
                hidden=True, move_due_at=None, remind_at=None, expires_at=now + wait
            )
        return self._replace(hidden=True)

    # A click's change gives the game itself if the click came from an outdated message. The
    # caller then redraws it, which is the answer that the person needs.

    def accepted(self, user_id: int, now: int) -> Game:
        if not self.invited and user_id not in (self.x_id, self.o_id):
            raise Refusal("seat_taken")
        if self.ending or not self.invited:
            return self
        if user_id == self.host_id:
            raise Refusal("own_invitation")
        seated = self._replace(x_id=self.x_id or user_id, o_id=self.o_id or user_id)
        seated.mark_of(user_id)
        return seated._replace(invited=False, ping_id=self.host_id).with_new_turn(now)

    def withdrawn(self, user_id: int, ending: Ending) -> Game:
        """An invitation, cancelled by its host or declined by its guest."""
        self.mark_of(user_id)
        if (ending is Ending.CANCELLED) != (user_id == self.host_id):
            raise Refusal("use_cancel" if user_id == self.host_id else "use_decline")
        return self.ended(ending) if self.invited else self

    def moved(self, user_id: int, ply: int, cell: int, now: int) -> Game:
        """After a move that was chosen on the board of `ply` marks."""
        if not self._is_to_move(user_id, ply):
            return self
        if cell not in self.board.legal_moves:
            is_free = self.board.cells[cell : cell + 1] == "."
            raise Refusal("wrong_board" if is_free else "cell_taken")
        game = self._replace(moves=self.moves + bytes([cell]), picked=None).with_new_turn(now)
        if self.draw_by == game.board.turn:
            game = game._replace(draw_by=None)
        if self.is_duel and self.move_time >= SLOW:
            game = game._replace(ping_id=game.to_move)
        if game.board.winner:
            return game.ended(Ending.LINE, game.board.winner)
        return game.ended(Ending.DRAW) if game.board.is_over else game

    def with_pick(self, user_id: int, ply: int, board: int | None) -> Game:
        """After picking a small board, or with None, going back. The clock runs on."""
        if not self._is_to_move(user_id, ply):
            return self
        if board is not None and board not in self.board.boards_to_pick:
            raise Refusal("wrong_board")
        return self._replace(picked=board)

    def _is_to_move(self, user_id: int, ply: int) -> bool:
        """False for a click on an outdated message. One that is out of turn is refused."""
        mark = self.mark_of(user_id)
        outdated = ply != len(self.moves) or self.ending or self.invited
        if outdated or (self.ai_to_move and user_id != AI):
            return False
        if mark != self.board.turn:
            raise Refusal("not_your_turn")
        return True

    def answered(self, ply: int, decision: Decision, now: int) -> Game:
        """After the AI's move."""
        if ply != len(self.moves) or self.ending:
            return self
        return self.moved(AI, ply, decision.move, now)._replace(reasoning=decision.to_json())

    def hinted(self, user_id: int) -> Game:
        mark = self.mark_of(user_id)
        if self.ending:
            raise Refusal("over")
        if self.is_duel:
            raise Refusal("no_hints_in_duels")
        if mark != self.board.turn:
            raise Refusal("not_your_turn")
        return self._replace(helped=True)

    def resigned(self, user_id: int) -> Game:
        mark = self.mark_of(user_id)
        return self if self.invited else self.ended(Ending.RESIGNED, other(mark))

    def left(self, user_id: int, *, beaten: bool) -> Game:
        """`beaten` says that the AI can force a win, so that walking away must not avoid it."""
        self.mark_of(user_id)
        if self.invited:
            return self.ended(Ending.CANCELLED if user_id == self.host_id else Ending.DECLINED)
        return self.resigned(user_id) if self.is_duel or beaten else self.ended(Ending.LEFT)

    def is_overdue(self, now: int) -> bool:
        due = self.move_due_at or self.expires_at
        return due is not None and now >= due

    def is_due_an_edit(self, now: int) -> bool:
        return self.redraw_at is not None and now >= self.redraw_at

    def timed_out(self, now: int, *, beaten: bool = False) -> Game:
        """Time costs a game only if the turn was on screen. `beaten` is as in `left`."""
        if not self.is_overdue(now):
            return self
        if self.message_id is None or (self.is_duel and self.hidden):
            return self.ended(Ending.GONE)
        if self.invited:
            return self.ended(Ending.EXPIRED)
        if self.is_duel and len(self.moves) < len(SIDES):  # One side may never have come.
            return self.ended(Ending.UNSTARTED)
        if self.is_duel or (beaten and not self.hidden and not self.ai_to_move):
            return self.ended(Ending.TIMEOUT, other(self.board.turn))
        return self.ended(Ending.IDLE)

    def ended(self, ending: Ending, winner: Mark | None = None) -> Game:
        """A game ends once: a second ending changes nothing."""
        if self.ending:
            return self
        stopped = self._replace(expires_at=None, move_due_at=None, remind_at=None, hidden=False)
        return stopped._replace(ending=ending, winner=winner, ping_id=None, draw_by=None)

    def owing_a_ping(self, user_id: int | None) -> Game:
        return self if self.ending else self._replace(ping_id=user_id)


def link_to(guild_id: int, channel_id: int, message_id: int | None) -> str:
    place = f"{guild_id or '@me'}/{channel_id}/{message_id or ''}"
    return f"https://discord.com/channels/{place.rstrip('/')}"


@lru_cache(maxsize=4096)
def replay(moves: bytes, variant_id: int) -> Position:
    if not moves:
        start: Position = BY_ID[variant_id].start
        return start
    return replay(moves[:-1], variant_id).play(moves[-1])
