"""One game as it is stored, and what its players can do to it."""

from __future__ import annotations

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from bot.errors import Refusal
from bot.games.clock import LONGEST_PAUSE, SLOW, MoveClock, Paused, offer_time, paused, started
from bot.games.post import Ping, Post
from engine.decision import Decision
from engine.position import SIDES, Mark, Position, other
from engine.variants import BY_ID, AnyVariant

AI = 0
"""The AI's user ID. Discord has no user 0."""
NO_GUILD = 0
"""The guild ID of a game in a DM."""
WIN, DRAW, LOSS = 1.0, 0.5, 0.0


class Mode(StrEnum):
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


class Look(NamedTuple):
    """What a game took from its server when it began."""

    language: str
    x_face: str
    o_face: str
    colour: int
    ai_name: str | None = None


class Game(NamedTuple):
    """A game from its invitation to its result. It is immutable: each change gives a new record."""

    post: Post
    look: Look
    clock: MoveClock | None
    """An open game has one. For an invitation, it counts down to when that expires."""

    id: int
    """The ID of the interaction that started it, so no other database can have used it."""
    guild_id: int
    variant_id: int
    mode: Mode
    level: str | None
    """The AI's level, in a game against the AI."""
    x_id: int | None
    """A seat is None while a challenge is open, and after its player has erased their record."""
    o_id: int | None
    seed: int
    started_at: int
    move_time: int

    strength: int | None = None
    """At level `auto`, the rating that the AI plays at."""
    host_id: int | None = None
    invited: bool = False
    """True until the invitation is accepted."""
    event_id: int | None = None
    """A contest that this game is part of, and that waits for its result."""

    moves: bytes = b""
    picked: int | None = None
    """With a free choice, the player to move has picked this small board, and may still go back."""
    draw_by: Mark | None = None
    """This side has offered a draw, which stands until the other side moves."""
    reasoning: str | None = None
    """The decision behind the AI's last move, from `Decision.to_json`."""
    helped: bool = False
    ending: Ending | None = None
    winner: Mark | None = None
    ended_at: int | None = None

    facts: str | None = None
    """What features have noted about it. Each reads its own through a `Fact`."""
    revision: int = 0
    """An optimistic lock: a save succeeds only from the revision that was loaded."""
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
    def ai_rating(self) -> int | None:
        """The rating that the person is measured against. None if the game is unrated."""
        if self.helped or self.level is None:
            return None
        return self.strength or self.variant.ratings.get(self.level)

    @property
    def is_running_duel(self) -> bool:
        return self.is_duel and not self.invited and self.ending is None

    @property
    def has_open_seat(self) -> bool:
        """Whether it is an invitation that anyone may accept."""
        return self.invited and self.ending is None and self.guest_id is None

    @property
    def is_slow(self) -> bool:
        """Whether it is a duel whose players are not expected to be watching."""
        return self.is_duel and self.move_time >= SLOW

    @property
    def unverified_timeout(self) -> bool:
        """A duel that was lost on time on a board that may have been deleted."""
        return self.is_duel and self.ending is Ending.TIMEOUT and self.post.unchecked

    @property
    def place(self) -> int:
        """Its server, or else the channel of its DM."""
        return self.guild_id or self.post.channel_id

    @property
    def link(self) -> str:
        return self.post.link(self.guild_id)

    @property
    def is_paused(self) -> bool:
        return isinstance(self.clock, Paused)

    @property
    def loses_at(self) -> int | None:
        """When the player to move loses a duel, while its clock runs."""
        is_running = self.is_running_duel and not self.is_paused
        return self.clock.due_at if self.clock and is_running else None

    @property
    def has_result(self) -> bool:
        return self.winner is not None or self.ending in (Ending.DRAW, Ending.AGREED)

    @property
    def is_played_out(self) -> bool:
        return self.ending in (Ending.LINE, Ending.DRAW) and not self.damaged

    @property
    def to_move(self) -> int | None:
        return None if self.ending or self.invited else self.player(self.board.turn)

    @property
    def guest_id(self) -> int | None:
        return self.o_id if self.x_id == self.host_id else self.x_id

    def player(self, mark: Mark) -> int | None:
        return self.x_id if mark == "X" else self.o_id

    def scores(self) -> dict[int, float]:
        """What each person scored, by their ID: 1, 0.5 or 0. It is empty without a result."""
        return {
            user_id: {mark: WIN, None: DRAW}.get(self.winner, LOSS)
            for mark in SIDES
            if self.has_result and (user_id := self.player(mark))
        }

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

    def is_overdue(self, now: int) -> bool:
        return self.clock is not None and now >= self.clock.due_at

    def with_post(self, post: Post) -> Game:
        return self._replace(post=post)

    def owing_a_ping(self, user_id: int | None, ping: Ping) -> Game:
        """With None, nobody is owed one, and what was said before is out of date all the same."""
        post = self.post.owing(ping, self.mark_of(user_id)) if user_id else self.post.owing(None)
        return self.with_post(post)

    def with_news(self, ping: Ping, by: int | None = None) -> Game:
        """In a slow duel the opponent of `by` is told, or if it was nobody's doing, both are."""
        side = other(self.mark_of(by)) if by else None
        return self.with_post(self.post.owing(ping if self.is_slow else None, side))

    def with_new_turn(self, now: int) -> Game:
        """A duel's clock waits until the turn has been shown. `showing.after_edit` starts it."""
        if self.is_duel:
            return self.with_clock_paused(now).with_post(self.post.changed_by_click(now))
        return self.with_clock_started(now)

    def with_clock_started(self, now: int) -> Game:
        game = self._replace(clock=started(now, self.move_time, warns=self.is_duel))
        return game if self.post.editable else game.with_post(self.post._replace(unchecked=True))

    def with_clock_paused(self, now: int) -> Game:
        if self.clock and not self.is_duel:  # It closes when it would have, but cannot be lost.
            return self._replace(clock=Paused(self.clock.due_at))
        if not self.is_running_duel:
            return self
        wait = offer_time(self.move_time) if self.event_id else LONGEST_PAUSE
        return self._replace(clock=paused(self.clock, now + wait))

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
        begun = seated._replace(invited=False).with_new_turn(now)
        return begun.owing_a_ping(self.host_id, Ping.PLAYING)

    def moved(self, user_id: int, ply: int, cell: int, now: int) -> Game:
        """After a move that was chosen on the board of `ply` marks."""
        if not self._is_to_move(user_id, ply):
            return self
        check_legal(self.board, cell)
        game = self._replace(moves=self.moves + bytes([cell]), picked=None).with_new_turn(now)
        if self.draw_by == game.board.turn:
            game = game._replace(draw_by=None)
        if game.board.is_over:
            winner = game.board.winner
            return game.ended(Ending.LINE if winner else Ending.DRAW, winner, by=user_id)
        return game.with_news(Ping.TURN, by=user_id) if self.is_duel else game

    def with_pick(self, user_id: int, ply: int, board: int | None) -> Game:
        """After picking a small board, or with None, going back. The clock runs on."""
        if not self._is_to_move(user_id, ply):
            return self
        check_pick(self.board, board)
        return self._replace(picked=board)

    def answered(self, moves: bytes, decision: Decision, now: int) -> Game:
        """After the AI's answer to these moves, unless the game has gone elsewhere meanwhile."""
        if moves != self.moves or self.ending:
            return self
        moved = self.moved(AI, len(moves), decision.move, now)
        return moved._replace(reasoning=decision.to_json())

    def resigned(self, user_id: int) -> Game:
        mark = self.mark_of(user_id)
        return self if self.invited else self.ended(Ending.RESIGNED, other(mark), by=user_id)

    def left(self, user_id: int, *, beaten: bool) -> Game:
        """`beaten` says that the game is as good as lost, which walking away must not avoid."""
        self.mark_of(user_id)
        if self.invited:
            return self.ended(Ending.CANCELLED if user_id == self.host_id else Ending.DECLINED)
        return self.resigned(user_id) if self.is_duel or beaten else self.ended(Ending.LEFT)

    def timed_out(self, now: int, *, beaten: bool = False) -> Game:
        """Time costs a game only if the turn was on screen. `beaten` is as in `left`."""
        if not self.is_overdue(now):
            return self
        if self.post.message_id is None or (self.is_duel and self.is_paused):
            return self.ended(Ending.GONE)
        if self.invited:
            return self.ended(Ending.EXPIRED)
        if self.is_duel and len(self.moves) < len(SIDES):  # One side may never have come.
            return self.ended(Ending.UNSTARTED)
        if self.is_duel or (beaten and not self.is_paused and not self.ai_to_move):
            return self.ended(Ending.TIMEOUT, other(self.board.turn))
        return self.ended(Ending.IDLE)

    def ended(self, ending: Ending, winner: Mark | None = None, *, by: int | None = None) -> Game:
        """A game ends once: a second ending changes nothing. `by` did it, so needs no telling."""
        if self.ending:
            return self
        game = self._replace(ending=ending, winner=winner, clock=None, draw_by=None)
        if not self.invited:
            return game.with_news(Ping.ENDED, by)
        host = None if self.event_id else self.host_id  # An event has its own news.
        if ending is Ending.DECLINED:
            return game.owing_a_ping(host, Ping.DECLINED)
        ping = Ping.EXPIRED if ending is Ending.EXPIRED else Ping.ENDED
        is_news = self.is_slow and ending in (Ending.EXPIRED, Ending.ADMIN)
        return game.owing_a_ping(host if is_news else None, ping)

    def without_invitation(self) -> Game:
        """Closed by an admin, unless it has begun."""
        return self.ended(Ending.ADMIN) if self.invited else self

    def _is_to_move(self, user_id: int, ply: int) -> bool:
        """False for a click on an outdated message. One that is out of turn is refused."""
        mark = self.mark_of(user_id)
        outdated = ply != len(self.moves) or self.ending or self.invited
        if outdated or (self.ai_to_move and user_id != AI):
            return False
        if mark != self.board.turn:
            raise Refusal("not_your_turn")
        return True


def check_legal(board: Position, cell: int) -> None:
    if cell not in board.legal_moves:
        raise Refusal("wrong_board" if board.cells[cell : cell + 1] == "." else "cell_taken")


def check_pick(board: Position, small: int | None) -> None:
    if small is not None and small not in board.boards_to_pick:
        raise Refusal("wrong_board")


@lru_cache(maxsize=4096)
def replay(moves: bytes, variant_id: int) -> Position:
    if not moves:
        start: Position = BY_ID[variant_id].start
        return start
    return replay(moves[:-1], variant_id).play(moves[-1])
