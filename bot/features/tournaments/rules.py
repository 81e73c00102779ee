"""One Swiss tournament as it is stored."""

from __future__ import annotations

import math
from collections.abc import Collection
from enum import StrEnum
from typing import Any, NamedTuple

from bot.clock import HOUR
from bot.errors import Refusal
from bot.games.post import RETRY_IN, Post
from engine.variants import BY_ID, BY_KEY, AnyVariant

USUAL_VARIANT = BY_KEY["5x5"]
"""On 3x3, nearly every game is drawn."""
FEWEST_PLAYERS, MOST_PLAYERS = 3, 64
MOST_WAITING = 32
"""One message can then notify everyone, since Discord allows it 100 people."""
MOST_TOURNAMENT_ROUNDS = 9
MOST_REFUSED_DMS = HOUR // RETRY_IN


class Stage(StrEnum):
    JOINING = "joining"
    PLAYING = "playing"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    TOO_FEW = "too_few"
    MISSED = "missed"
    """It could not start on time, or its channel is gone."""


class Venue(StrEnum):
    """Where the games and the news of each round go."""

    UNDECIDED = "undecided"
    THREAD = "thread"
    CHANNEL = "channel"


class Status(StrEnum):
    """Whether an entrant is paired in the next round."""

    PLAYING = "playing"
    WITHDRAWN = "withdrawn"
    """They withdrew or missed a round, and may come back."""
    REMOVED = "removed"
    """They erased their record, or were barred and have not come back. They win no medal."""
    WAITING = "waiting"
    """They are on the waiting list."""


class Outcome(StrEnum):
    X_WON = "x_won"
    O_WON = "o_won"
    DRAWN = "drawn"
    NO_RESULT = "no_result"
    X_ABSENT = "x_absent"
    O_ABSENT = "o_absent"
    BOTH_ABSENT = "both_absent"
    BYE = "bye"


POINTS = {
    Outcome.X_WON: (1.0, 0.0),
    Outcome.O_WON: (0.0, 1.0),
    Outcome.DRAWN: (0.5, 0.5),
    Outcome.NO_RESULT: (0.5, 0.5),
    Outcome.X_ABSENT: (0.0, 0.5),
    Outcome.O_ABSENT: (0.5, 0.0),
    Outcome.BOTH_ABSENT: (0.0, 0.0),
    Outcome.BYE: (0.5, 0.0),
}
"""X's points and O's. Most games are drawn, so a whole point for no game would decide the title."""


def rounds_for(players: int, asked: int) -> int:
    """By default, enough to leave one player unbeaten.

    While nobody has met half the field, a round with no repeat always exists (Dirac's theorem).
    So there are no more rounds than that, except that three or four players all meet each other.
    """
    players = max(players, FEWEST_PLAYERS)
    most = max(FEWEST_PLAYERS, math.ceil(players / 2))
    return min(asked or max(FEWEST_PLAYERS, math.ceil(math.log2(players))), most)


class Entrant(NamedTuple):
    number: int
    """Pairings name an entrant by this, which rises in the order of joining."""
    user_id: int | None
    status: Status = Status.PLAYING
    awaits_dm: bool = False
    """The channel refused news that concerns them, and they have not had it by DM yet."""
    untold: bool = False
    """They have moved up from the waiting list, or have not got in, and do not know that."""


class Pairing(NamedTuple):
    """Two entrants in one round, or one with a bye."""

    round: int
    x: int
    o: int | None
    opener: int | None = None
    """This entrant came first, and so the game began as their invitation."""
    game_id: int | None = None
    outcome: Outcome | None = None
    untold: bool = False
    """It was forfeited, and that has not been announced."""

    @property
    def players(self) -> tuple[int, ...]:
        return (self.x,) if self.o is None else (self.x, self.o)

    @property
    def was_played(self) -> bool:
        return self.outcome in (Outcome.X_WON, Outcome.O_WON, Outcome.DRAWN)

    @property
    def absent(self) -> tuple[int, ...]:
        if self.outcome is Outcome.BOTH_ABSENT:
            return self.players
        sides = zip(self.players, (Outcome.X_ABSENT, Outcome.O_ABSENT), strict=False)
        return tuple(number for number, absence in sides if self.outcome is absence)

    def opponent_of(self, number: int) -> int | None:
        return self.o if number == self.x else self.x

    def points_of(self, number: int) -> float:
        return POINTS[self.outcome][number != self.x] if self.outcome else 0


class Notice(NamedTuple):
    """A message with news, which is to be taken down once it is out of date."""

    channel_id: int
    message_id: int
    last_round: int
    """It stays until this round is over."""
    dm_to: int | None = None
    """An entrant's number."""
    reminder: tuple[int, int] | None = None
    """For a reminder, the `outlook` that it shows."""


class Tournament(NamedTuple):
    """It is immutable, and is saved whole, only from the revision that it was loaded at."""

    post: Post
    id: int
    guild_id: int
    variant_id: int
    move_time: int
    rounds: int
    """What the admin asked for, or 0."""
    language: str
    colour: int
    due_at: int
    """It starts then. After that, the players must open this round's games by then."""
    stage: Stage = Stage.JOINING
    untold: bool = False
    """It is about to start, a round has begun or it has ended, and that is unannounced."""
    refused_dms: int = 0
    """How many times running Discord has said that its DMs come too fast."""
    revision: int = 0
    scheduled_at: int | None = None
    """The start that the server's schedule gave it, if no admin posted it."""
    reminds: bool = False
    """Its entrants are still to get their reminder."""
    venue: Venue = Venue.CHANNEL
    thread_id: int | None = None
    """It is kept after the games have had to leave the thread."""
    drawn: int = 0
    """A checksum of what its message is known to show, or 0."""
    notices: tuple[Notice, ...] = ()
    entrants: tuple[Entrant, ...] = ()
    pairings: tuple[Pairing, ...] = ()
    waiting: tuple[Entrant, ...] = ()
    """In order. After the start, they stay only until they have been told."""

    @property
    def variant(self) -> AnyVariant:
        return BY_ID[self.variant_id]

    @property
    def has_known_board(self) -> bool:
        """A newer release may have made it, on a board that this one lacks."""
        return self.variant_id in BY_ID

    @property
    def last_round(self) -> int:
        return rounds_for(len(self.entrants), self.rounds)

    @property
    def link(self) -> str:
        return self.post.link(self.guild_id)

    @property
    def is_open(self) -> bool:
        return self.stage in (Stage.JOINING, Stage.PLAYING)

    @property
    def keeps_its_time(self) -> bool:
        """Whether `due_at` is a time on the calendar, which no outage moves."""
        return self.scheduled_at is not None and self.stage is Stage.JOINING

    @property
    def needed(self) -> int:
        return max(0, FEWEST_PLAYERS - len(self.entrants))

    @property
    def outlook(self) -> tuple[int, int]:
        """What a reminder says that may yet change."""
        return self.needed, self.due_at

    @property
    def games_channel_id(self) -> int:
        in_thread = self.thread_id if self.venue is Venue.THREAD else None
        return in_thread or self.post.channel_id

    @property
    def games_link(self) -> str:
        """The address of this round's call, or else of the place where that will be."""
        here = self.games_channel_id
        calls = (n for n in self.notices if (n.channel_id, n.last_round) == (here, self.round))
        message_id = max((notice.message_id for notice in calls), default=None)
        return Post(here, True, message_id).link(self.guild_id)

    @property
    def everyone(self) -> tuple[Entrant, ...]:
        return self.entrants + self.waiting

    @property
    def round(self) -> int:
        return self.pairings[-1].round if self.pairings else 0

    @property
    def this_round(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round == self.round]

    @property
    def active(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.status is Status.PLAYING]

    @property
    def owes_a_call(self) -> bool:
        """Whether someone who has a game to open may not know that."""
        due = {number for each in self.this_round if not each.outcome for number in each.players}
        return self.untold or any(e.awaits_dm for e in self.entrants if e.number in due)

    @property
    def outdated_notices(self) -> list[Notice]:
        """A DM's address must not outlive its reader's erasure, so that counts too."""
        readers = {None, *(entrant.number for entrant in self.entrants if entrant.user_id)}
        return [
            notice
            for notice in self.notices
            if not self.is_open or self.round > notice.last_round or notice.dm_to not in readers
        ]

    def due_on_clock(self, skew: int) -> int:
        return self.due_at - skew if self.keeps_its_time else self.due_at

    def due_on_calendar(self, skew: int) -> int:
        return self.due_on_clock(skew) + skew

    def place_of(self, user_id: int) -> int | None:
        """On the waiting list, counting from 1."""
        return next((n for n, each in enumerate(self.waiting, 1) if each.user_id == user_id), None)

    def entrant(self, user_id: int) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.user_id == user_id), None)

    def numbered(self, number: int) -> Entrant:
        return next(entrant for entrant in self.entrants if entrant.number == number)

    def pairing_of(self, entrant: Entrant) -> Pairing | None:
        return next((each for each in self.this_round if entrant.number in each.players), None)

    def entered(self, user_id: int) -> Entrant:
        if not (entrant := self.entrant(user_id)):
            raise Refusal("not_entered")
        return entrant

    def check_open(self) -> None:
        if not self.is_open:
            raise Refusal("tournament_over")

    def with_status(self, user_id: int, status: Status) -> Tournament:
        self.check_open()
        entrant = self.entered(user_id)
        if (entrant.status, status) == (Status.REMOVED, Status.WITHDRAWN):
            raise Refusal("not_entered")  # Or withdrawing would be a way round a bar.
        changed = entrant._replace(status=status)
        return self._replace(entrants=tuple(changed if e == entrant else e for e in self.entrants))

    def with_told(self, numbers: Collection[int]) -> Tournament:
        """These people have had their news, or are not going to get it."""
        return self._with_each(numbers, awaits_dm=False, untold=False)

    def owing_dms(self, numbers: Collection[int]) -> Tournament:
        return self._with_each(numbers, awaits_dm=True)

    def with_refused_dm(self) -> Tournament:
        """In the end the DMs are given up, or a round would wait for them for ever."""
        if self.refused_dms < MOST_REFUSED_DMS:
            return self._replace(refused_dms=self.refused_dms + 1)
        owed = [each.number for each in self.everyone if each.awaits_dm]
        return self.with_told(owed)._replace(refused_dms=0)

    def with_post(self, post: Post) -> Tournament:
        return self._replace(post=post)

    def in_message(self, message_id: int, editable: bool) -> Tournament:
        post = self.post._replace(message_id=message_id, editable=editable)
        return self._replace(post=post, drawn=0)

    def in_thread(self, thread_id: int | None) -> Tournament:
        """With None, it gets no thread."""
        return self._replace(
            venue=Venue.THREAD if thread_id else Venue.CHANNEL, thread_id=thread_id
        )

    def out_of_thread(self) -> Tournament:
        """A round under way is called again in the channel, which gives everyone the whole time."""
        if self.venue is not Venue.THREAD:
            return self
        return self._replace(venue=Venue.CHANNEL, untold=self.untold or self.stage is Stage.PLAYING)

    def abandoned(self) -> Tournament:
        """Its channel is deleted, so it ends, and nobody is told."""
        return self.with_told([each.number for each in self.everyone])._replace(
            post=self.post._replace(message_id=None),
            stage=Stage.MISSED if self.is_open else self.stage,
            untold=False,
            notices=tuple(notice for notice in self.notices if notice.dm_to is not None),
            pairings=tuple(pairing._replace(untold=False) for pairing in self.pairings),
        )

    def with_pairing(self, old: Pairing, new: Pairing) -> Tournament:
        return self._replace(pairings=tuple(new if p == old else p for p in self.pairings))

    def cancelled(self) -> Tournament:
        self.check_open()
        return self.with_news(Stage.CANCELLED)

    def with_news(self, stage: Stage) -> Tournament:
        return self._replace(stage=stage, untold=True)

    def _with_each(self, numbers: Collection[int], **changes: Any) -> Tournament:
        entrants, waiting = (
            tuple(each._replace(**changes) if each.number in numbers else each for each in people)
            for people in (self.entrants, self.waiting)
        )
        return self._replace(entrants=entrants, waiting=waiting)
