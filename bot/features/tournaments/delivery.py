"""Moving one tournament on, redrawing its message, and telling its players the news."""

from dataclasses import dataclass

import discord

from bot.chat import failures
from bot.chat.sender import Messenger
from bot.clock import Clock
from bot.features.tournaments import entries, news
from bot.features.tournaments.message import TournamentMessage
from bot.features.tournaments.rounds import with_time_to_come
from bot.features.tournaments.rules import Tournament, Venue
from bot.features.tournaments.service import Tournaments
from bot.features.tournaments.telling import Teller, has_more_to_tell, with_telling
from bot.features.tournaments.threads import Threads
from bot.features.tournaments.views import checksum

MOST_REQUESTS = 2
"""In one delivery, since the outbox's pace counts deliveries. What is left is queued again."""


@dataclass(frozen=True)
class TournamentDelivery:
    """The tournament moves on first, so that it never waits for Discord."""

    _tournaments: Tournaments
    _message: TournamentMessage
    _threads: Threads
    _teller: Teller
    _clock: Clock
    _messenger: Messenger

    async def deliver(self, tournament_id: int) -> None:
        began = self._clock.now()
        # Whatever goes wrong below, even a crash, it is tried again but not at once.
        seen = await self._tournaments.advance(tournament_id, self._check_its_places)
        if seen is None:
            return
        placed, requests = await self._place(seen)
        # After making a thread there is one request left, and the players' call needs it more.
        drawn, requests = (placed, requests) if requests else await self._draw(placed)
        told = await self._teller.tell(drawn, MOST_REQUESTS - requests)
        needs_drawing = drawn.drawn == 0 and drawn.post.editable and drawn.post.message_id

        def delivered(newest: Tournament) -> Tournament:
            if newest.post.message_id == seen.post.message_id:
                newest = newest._replace(post=drawn.post, drawn=drawn.drawn)
            if newest.venue is Venue.UNDECIDED:
                newest = newest._replace(venue=placed.venue, thread_id=placed.thread_id)
            newest = entries.without_those_left_out(with_telling(newest, drawn, told))
            if seen.owes_a_call:  # Discord may have taken long over it.
                newest = with_time_to_come(newest, self._clock.next_second())
            has_changed = (newest.revision, newest.due_at) != (seen.revision, seen.due_at)
            deadline = entries.next_look(newest, self._clock.skew()) if newest.is_open else None
            # The calendar can jump past it, and before the start nothing else would queue it.
            is_overdue = newest.keeps_its_time and deadline is not None and deadline <= began
            if needs_drawing or has_changed or is_overdue or has_more_to_tell(newest):
                return newest.with_post(newest.post.changed(self._clock.now()))
            # After the deadline, only the end of a game can move it on, and that queues it.
            return newest.with_post(newest.post.up_to_date(began, deadline))

        await self._tournaments.change(tournament_id, delivered, queue=False)

    async def _check_its_places(self, tournament: Tournament) -> None:
        if self._threads.has_lost_channel(tournament):
            await self._tournaments.change(tournament.id, Tournament.abandoned)
        elif self._threads.is_lost(tournament):
            await self._tournaments.leave_thread(tournament.id)
        elif self._threads.has_left_closed(tournament):
            await self._tournaments.close_games_left_behind(tournament)

    async def _place(self, tournament: Tournament) -> tuple[Tournament, int]:
        """A thread is made for its first news, since an idle one closes. Gives the requests too."""
        first = news.for_channel(tournament) if tournament.venue is Venue.UNDECIDED else None
        if not (first and news.suits_thread(tournament, first)):
            return tournament, 0
        if not self._threads.may_make(tournament):
            return tournament.in_thread(None), 0
        error = await self._threads.make(tournament)
        if error and failures.code_of(error) == failures.UNKNOWN_MESSAGE:
            return (await self._post_again(tournament))._replace(drawn=0), 2
        placed = tournament.in_thread(None if error else tournament.post.message_id)
        if self._threads.is_lost(placed):  # The message has one already, which is locked.
            placed = tournament.in_thread(None)
        is_drawn = placed.drawn == checksum(await self._message.view(placed))
        return placed if is_drawn else placed._replace(drawn=0), 1

    async def _draw(self, tournament: Tournament) -> tuple[Tournament, int]:
        """Gives the number of requests too."""
        post = tournament.post
        if not (post.editable and post.message_id):
            return tournament, 0
        view = await self._message.view(tournament)
        if tournament.drawn == checksum(view):
            return tournament, 0
        tournament = tournament._replace(drawn=checksum(view))
        error = await self._messenger.edit(post.channel_id, post.message_id, view)
        if isinstance(error, discord.Forbidden):
            return tournament.with_post(post._replace(editable=False)), 1
        if error is None or failures.code_of(error) != failures.UNKNOWN_MESSAGE:
            return tournament, 1
        return await self._post_again(tournament), 2

    async def _post_again(self, tournament: Tournament) -> Tournament:
        """Its message was deleted."""
        post, view = tournament.post, await self._message.view(tournament)
        posted = tournament.is_open and await self._messenger.post(
            post.channel_id, view, str(post.message_id)
        )
        return tournament.with_post(post._replace(message_id=posted or None))
