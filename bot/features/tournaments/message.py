"""A tournament's own message, as clicks meet it: loading from it, posting it and redrawing it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from bot.boards.repost import is_fresh
from bot.chat.failures import UNREACHABLE
from bot.chat.parts import View
from bot.chat.people import KnownNames
from bot.chat.reply import Reply
from bot.chat.routing import ButtonHandler
from bot.chat.sender import Messenger
from bot.clock import Clock
from bot.errors import Refusal
from bot.features.tournaments import views
from bot.features.tournaments.rules import Tournament
from bot.features.tournaments.service import Tournaments
from bot.features.tournaments.store import Unreadable
from bot.games.game import NO_GUILD
from bot.games.names import Names

Handler = Callable[[Reply, Tournament, int], Awaitable[View | None]]


@dataclass(frozen=True)
class TournamentMessage:
    _tournaments: Tournaments
    _names: Names
    _clock: Clock
    _messenger: Messenger
    _locks: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    def loading(self, handler: Handler) -> ButtonHandler:
        """A button's handler that gets the tournament which the button names."""

        async def click(reply: Reply, tournament_id: int, _: int, value: int) -> View | None:
            tournament = await self._tournaments.get(tournament_id)
            if reply.guild_id == NO_GUILD and tournament.entrant(reply.user_id):
                raise Refusal("tournament_elsewhere", link=tournament.link)
            if tournament.guild_id != reply.guild_id:
                raise Refusal("unknown_button")
            if not tournament.has_known_board:
                raise Unreadable
            try:
                return await handler(reply, tournament, value)
            except Refusal:
                await self.refresh(reply, tournament)
                raise

        return click

    async def post(self, reply: Reply, tournament: Tournament) -> Tournament:
        posted = await reply.post(await self.view(tournament), private=False)
        editable = reply.caller.missing_permission != "view"
        return await self._tournaments.posted(tournament.id, posted.id, editable=editable)

    async def repost(self, reply: Reply, tournament: Tournament, _: int) -> None:
        """A thread stays where it is, and the new message links to it."""
        tournament.check_open()
        if not (tournament.entrant(reply.user_id) or tournament.place_of(reply.user_id)):
            reply.caller.check_admin()
        if reply.channel_id != tournament.post.channel_id:
            raise Refusal("tournament_elsewhere", link=tournament.link)
        # Of two presses at once, the second waits, and finds the message that the first made.
        async with self._locks.setdefault(tournament.id, asyncio.Lock()):
            tournament = await self._tournaments.get(tournament.id)
            if is_fresh((old := tournament.post).message_id):
                raise Refusal("just_posted", link=tournament.link)
            moved = await self.post(reply, tournament)
        if old.message_id and old.editable:
            with suppress(*UNREACHABLE):  # Its buttons then go on working.
                pointer = views.tournament_pointer_view(moved)
                await self._messenger.edit(old.channel_id, old.message_id, pointer)

    async def refresh(self, reply: Reply, tournament: Tournament) -> None:
        """Where the bot cannot edit the tournament's message by itself, a click on it has to."""
        clicked = reply.interaction.message
        if not tournament.post.editable and clicked and clicked.id == tournament.post.message_id:
            await reply.update(await self.view(tournament))

    async def view(self, tournament: Tournament) -> View:
        names = await self.names_in(tournament)
        return views.tournament_view(tournament, names, self._clock.skew())

    async def names_in(self, tournament: Tournament) -> KnownNames:
        people = (each.user_id for each in tournament.everyone)
        return await self._names.of(tournament.guild_id, people)
