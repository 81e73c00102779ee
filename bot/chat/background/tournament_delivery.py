"""Moving one tournament on, redrawing its message, and telling its players the news."""

import discord

from bot.chat import failures
from bot.chat.background.delivery import RETRY_IN
from bot.chat.background.messenger import Messenger
from bot.chat.views.people import Names
from bot.chat.views.tournament import news_view, tournament_view
from bot.domain.tournament import Entrant, Stage, Tournament
from bot.services import Services


class TournamentDelivery:
    """The tournament moves on first, so that it never waits for Discord."""

    def __init__(self, services: Services, messenger: Messenger) -> None:
        self._tournaments = services.tournaments
        self._names = services.names
        self._clock = services.clock
        self._messenger = messenger

    async def deliver(self, tournament_id: int) -> None:
        began = self._clock.now()
        # Whatever goes wrong below, even a crash, it is tried again but not at once.
        seen = await self._tournaments.advance(tournament_id, check_in=RETRY_IN)
        if seen is None:
            return
        names = await self._names.of(seen.guild_id, (e.user_id for e in seen.entrants))
        drawn = await self._draw(seen, names)
        told = await self._tell(drawn, names)

        def delivered(newest: Tournament) -> Tournament:
            if newest.message_id == seen.message_id:
                newest = newest._replace(message_id=drawn.message_id, reachable=drawn.reachable)
            if (newest.stage, newest.round) == (seen.stage, seen.round):
                newest = newest._replace(untold=told.untold, dms_from=told.dms_from)
            now, is_outdated = self._clock.now(), newest.revision != seen.revision
            if is_outdated or newest.untold:
                return newest._replace(check_at=now)
            # After the deadline, only the end of a game can move it on, and that queues a check.
            waits = newest.is_open and newest.due_at > began
            return newest._replace(check_at=newest.due_at if waits else None)

        await self._tournaments.change(tournament_id, delivered, queue=False)

    async def _draw(self, tournament: Tournament, names: Names) -> Tournament:
        """A message that was deleted is posted again, where the bot may."""
        channel_id, message_id = tournament.channel_id, tournament.message_id
        if not (tournament.reachable and message_id):
            return tournament
        view = tournament_view(tournament, names, self._clock.skew())
        error = await self._messenger.edit(channel_id, message_id, view)
        if isinstance(error, discord.Forbidden):
            return tournament._replace(reachable=False)
        if error is None or failures.code_of(error) != failures.UNKNOWN_MESSAGE:
            return tournament
        posted = tournament.is_open and await self._messenger.post(
            channel_id, view, str(message_id)
        )
        return tournament._replace(message_id=posted or None)

    async def _tell(self, tournament: Tournament, names: Names) -> Tournament:
        """One message at most: the channel's, or else the next DM."""
        people, skew = _concerned(tournament), self._clock.skew()
        if not (tournament.untold and people):
            return tournament._replace(untold=False)
        nonce = f"{tournament.id}.{tournament.round}{tournament.stage[0]}"
        if tournament.dms_from is None and tournament.reachable:
            view, ids = news_view(tournament, names, skew, people), (e.user_id for e in people)
            if await self._messenger.post(tournament.channel_id, view, nonce, *ids):
                return tournament._replace(untold=False)
        left = [entrant for entrant in people if entrant.number >= (tournament.dms_from or 0)]
        if not (left and left[0].user_id):
            return tournament._replace(untold=False, dms_from=None)
        view = news_view(tournament, names, skew, to=())
        await self._messenger.dm(left[0].user_id, view, f"{nonce}{left[0].number}")
        return tournament._replace(dms_from=left[0].number + 1)


def _concerned(tournament: Tournament) -> list[Entrant]:
    """Those who have a game to play, or at the end everyone who was still in."""
    if tournament.stage is not Stage.PLAYING:
        return [entrant for entrant in tournament.active if entrant.user_id]
    playing = {n for p in tournament.this_round if p.outcome is None for n in p.players}
    return [entrant for entrant in tournament.active if entrant.number in playing]
