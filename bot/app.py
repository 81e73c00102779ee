"""Builds the core, and adds the features to it. No other file knows them all."""

import time
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import TypeVar

import discord

from bot.ai import Ai
from bot.boards.clicks import GameClicks, board_buttons
from bot.boards.delivery import Delivery
from bot.boards.lookout import Lookout
from bot.boards.notifier import Notifier
from bot.boards.repost import Reposts
from bot.boards.tokens import Tokens
from bot.boards.updater import Boards
from bot.chat.connection import Listeners
from bot.chat.illustrator import Illustrator
from bot.chat.job import Job
from bot.chat.limits import Limits
from bot.chat.naming import NAMING, Naming
from bot.chat.routing import Button, Router
from bot.chat.runner import InteractionRunner
from bot.chat.sender import Messenger, Sender
from bot.clock import Clock
from bot.concurrency.pace import Pace
from bot.db import database_for
from bot.db.tables import Table
from bot.features import Feature
from bot.games.access import Access
from bot.games.deadlines import CHECK_EVERY, Deadlines
from bot.games.guilds import SERVERS, Guilds
from bot.games.names import NAMELESS, NAMELESS_IDS, NAMES, Names
from bot.games.notices import QUIET_ERASED, QUIET_PEOPLE, Notices
from bot.games.outages import CLOSED_PLACES, Outages
from bot.games.outbox import Outbox, Posts
from bot.games.retention import MEMBERSHIPS, SCRUB_EVERY, Erasure, Retention
from bot.games.rows import DELIVERABLE, GAMES
from bot.games.seating import Seating
from bot.games.store import Games
from bot.games.titles import Titles
from bot.games.turns import Turns
from bot.pictures.painter import Painter
from bot.settings import Settings
from bot.shards.cluster import RENEW_EVERY, Cluster
from bot.shards.leases import ALONE
from bot.shards.uptime import BEAT_EVERY

T = TypeVar("T")

FEATURES = (  # The folders under `features`. What they add to a board comes in this order.
    "solo",
    "apprentice",
    "ratings",
    "tournaments",
    "duels",
    "lobby",
    "primer",
    "coach",
    "history",
    "puzzles",
    "club",
    "rewards",
    "settings",
    "moderation",
    "training",
)


ABOUT_NOBODY = ("logs", "log_parts", "networks", "moments", "heartbeats", "processes", "claims")
"""The core's tables in which there is nothing to erase or purge."""


class App:
    """One process of the bot, wired together. Only its start and its end make use of this."""

    def __init__(self, client: discord.Client, settings: Settings, process_id: int = ALONE) -> None:
        # Each part of the core is given the lists that concern it. They are filled at the end.
        self.declared = declared = Feature()
        self.settings = settings
        self.clock = clock = Clock(lambda: discord.utils.utcnow().timestamp())
        self.db = db = database_for(settings)
        self.ai = ai = Ai(settings, db, clock)
        self.painter = Painter()

        outbox = Outbox(db, process_id, clock, declared.posts, declared.chores)
        outages = Outages(db, process_id, clock, outbox, declared.on_outage)
        self.uptime = uptime = outages.uptime
        self.cluster = None if process_id == ALONE else Cluster(db, process_id, clock, uptime)
        self.guilds = guilds = Guilds(db)
        games, names = Games(db, process_id, clock), Names(db)
        notices = Notices(db, games)
        access = Access(declared.channel_guards, declared.player_guards)
        turns = Turns(games, ai.moves, outbox, clock, declared.on_end, declared.own_logs)
        seating = Seating(db, games, turns, access, names, clock, declared.on_start)
        deadlines = Deadlines(games, turns, outages, clock)
        retention = Retention(settings, db, outbox, clock, declared.tables, declared.erasures)

        pace = Pace(clock.now, lambda: uptime.share)
        illustrator = Illustrator(self.painter, pace, clock)
        messenger = Messenger(client, pace)
        self.sender = sender = Sender(outbox, pace, clock)
        tokens = Tokens(clock)
        notifier = Notifier(notices, messenger, tokens, games, turns, clock)
        boards = Boards(games, turns, notices, notifier, tokens, guilds, clock, declared.on_board)

        self._parts: list[object] = [
            *(settings, declared, clock, db, ai, ai.moves, ai.training),
            *(outbox, outages, guilds, games, names, notices, access, turns, seating, deadlines),
            *(retention, messenger, sender, notifier, tokens, boards, self.painter, illustrator),
            Titles(declared.titles, declared.on_titles),
        ]
        for kind in (Delivery, Lookout, Reposts, GameClicks):
            self._parts.append(self._call(kind))
        lookout = Job(self.part(Lookout).start_what_is_due, CHECK_EVERY)
        tokens.wake = lookout.wake
        for name in FEATURES:
            declared.add(self._call(import_module(f"bot.features.{name}").feature))
        jobs = [deadlines.end_duels, deadlines.end_others, ai.models.refresh]
        jobs += [self.cluster.forget_claims] if self.cluster else []
        jobs += [outbox.measure] if settings.metrics_port else []
        core = Feature(
            buttons=[*self._call(board_buttons), Button(NAMING, Naming(names).choose)],
            on_start=[names.on_start],
            posts=[Posts(GAMES.name, self.part(Delivery).deliver, DELIVERABLE)],
            jobs=[
                lookout,
                Job(retention.scrub, SCRUB_EVERY),
                *(Job(work, CHECK_EVERY) for work in jobs),
            ],
            on_outage=[games.after_outage],
            tables=[
                GAMES,
                SERVERS,
                MEMBERSHIPS,
                CLOSED_PLACES,
                NAMES,
                NAMELESS,
                NAMELESS_IDS,
                QUIET_PEOPLE,
                QUIET_ERASED,
                *map(Table, ABOUT_NOBODY),
            ],
            erasures=[Erasure(games.erase), Erasure(notices.erase)],
            checks=[games.check, guilds.check],
        )
        declared.add(core)  # It comes last, since a feature's erasure finds games by their seats.

        limits = Limits(settings.commands_per_minute, lambda: time.monotonic())
        self.runner = InteractionRunner(limits, self.cluster, guilds, settings.operators)
        router = Router(self.runner, declared.commands, declared.buttons)
        heartbeat = Job(uptime.beat, RENEW_EVERY if self.cluster else BEAT_EVERY)
        self.listeners = Listeners(
            router, outages, heartbeat, deadlines, retention, illustrator, declared.on_join
        )

    def part(self, kind: type[T]) -> T:
        """The one of this class. A feature's own is built when it is first asked for."""
        if not any(isinstance(part, kind) for part in self._parts):
            assert kind.__module__.startswith("bot.features."), f"{kind} is not among the parts"
            self._parts.append(self._call(kind))
        return next(part for part in self._parts if isinstance(part, kind))

    def _call(self, make: Callable[..., T]) -> T:
        """Each parameter gets the part that its annotation names."""
        needs = signature(make, eval_str=True).parameters.values()
        return make(*(self.part(need.annotation) for need in needs if need.default is need.empty))

    async def damaged_rows(self, *, mend: bool) -> list[str]:
        return [damage for check in self.declared.checks for damage in await check(mend)]

    async def close(self) -> None:
        self.ai.close()
        self.painter.close()
        await self.db.close()
