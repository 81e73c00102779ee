"""One folder for each feature. Its `feature` function says what it adds to the bot."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.boards.view import OnBoard
from bot.chat.connection import OnJoin
from bot.chat.job import Job
from bot.chat.parts import Component, View
from bot.chat.reply import Reply
from bot.chat.routing import Button, Command
from bot.db.tables import Table
from bot.games.access import ChannelGuard, PlayerGuard
from bot.games.ending import OnEnd
from bot.games.game import Game
from bot.games.occasion import Occasion, Period
from bot.games.outages import OnOutage
from bot.games.outbox import Chores, Posts
from bot.games.retention import Erasure
from bot.games.seating import OnStart
from bot.games.titles import OnTitles, Title
from bot.games.turns import OwnLog
from bot.i18n import Texts


class Charted(NamedTuple):
    """A part of `/ttt stats` that has a picture below it. The message has room for one."""

    text: str
    alt: str
    paint: Callable[[], bytes]


class Ranking(NamedTuple):
    """A further `kind` of leaderboard. Its texts are under `ranking.<kind>`."""

    kind: str
    query: str
    """Selects `user_id`, `points` and `played` for each in `:guild`, as it stands `:now`."""
    per_board: bool
    """Whether the query also takes a `:variant`."""


class Announcement(NamedTuple):
    view: View
    posted: Callable[[int], Awaitable[object]] | None = None
    """Gets the ID of the message, unless Discord refuses it or its answer is lost."""


class Routine(NamedTuple):
    """Something that an admin can put on the schedule. There is one for each period."""

    period: Period
    run: Callable[[Occasion], Awaitable[Announcement | None]]
    """It may be called again for an occasion, and must then only give the same announcement."""
    stands: Callable[[int, int], Awaitable[bool]] | None = None
    """Gets a server's ID and the moment of one that was announced ahead, and may be off by now."""


class News(NamedTuple):
    """A line for a daily post, which takes the one whose moment is nearest."""

    at: int
    text: str


InRecord = Callable[[Reply, int], Awaitable[str | Charted | None]]
InHistory = Callable[[Texts, Game], Component | None]


@dataclass(frozen=True, kw_only=True)
class Feature:
    """All the ways in which a feature can take part. The core calls them in the features' order."""

    commands: list[Command] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    posts: list[Posts] = field(default_factory=list)
    """Messages of its own that the outbox keeps up to date."""
    chores: list[Chores] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)

    channel_guards: list[ChannelGuard] = field(default_factory=list)
    player_guards: list[PlayerGuard] = field(default_factory=list)
    on_bar: list[Callable[[int, int], Awaitable[None]]] = field(default_factory=list)
    """Gets a server's ID and that of a member who has just been barred there."""

    on_join: list[OnJoin] = field(default_factory=list)
    on_titles: list[OnTitles] = field(default_factory=list)

    on_start: list[OnStart] = field(default_factory=list)
    own_logs: list[tuple[str, OwnLog]] = field(default_factory=list)
    on_end: list[OnEnd] = field(default_factory=list)
    on_outage: list[OnOutage] = field(default_factory=list)
    on_board: list[OnBoard] = field(default_factory=list)
    in_game_list: list[Callable[[Reply], Awaitable[list[Component]]]] = field(default_factory=list)
    """Gives more entries for `/ttt games`."""
    in_record: list[InRecord] = field(default_factory=list)
    """Gives more for `/ttt stats`, about the person with that ID."""
    in_history: list[InHistory] = field(default_factory=list)
    """Gives one more button for a finished game in `/ttt history`."""
    in_schedule: list[Callable[[Texts], Component]] = field(default_factory=list)
    """Gives one more button for `/ttt-admin schedule`."""
    in_status: list[Callable[[Reply], Awaitable[str | None]]] = field(default_factory=list)
    """Gives a line for `/ttt-admin status`, about something that needs an admin."""
    activities: list[str] = field(default_factory=list)
    """What counts as playing, besides games: each selects `at` and `user_id`, given `:guild` and
    `:since`."""
    rankings: list[Ranking] = field(default_factory=list)
    titles: list[Title] = field(default_factory=list)
    news: list[Callable[[Texts, int], Awaitable[News | None]]] = field(default_factory=list)
    """Gets a server's ID. What it gives is posted in public, and names nobody."""

    tables: list[Table] = field(default_factory=list)
    erasures: list[Erasure] = field(default_factory=list)
    checks: list[Callable[[bool], Awaitable[list[str]]]] = field(default_factory=list)
    """For `tictactoe doctor`: names each damaged row, and mends it if told to."""

    def add(self, other: "Feature") -> None:
        for name, mine in vars(self).items():
            mine.extend(getattr(other, name))
