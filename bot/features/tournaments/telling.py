"""Sending a tournament's news, in public or else by DM, and taking down what is out of date."""

from dataclasses import dataclass

import discord

from bot.chat import failures
from bot.chat.parts import View
from bot.chat.sender import Messenger
from bot.clock import Clock
from bot.features.tournaments import news
from bot.features.tournaments.message import TournamentMessage
from bot.features.tournaments.news import Kind, News
from bot.features.tournaments.news_views import news_view
from bot.features.tournaments.rules import Entrant, Notice, Stage, Tournament
from bot.features.tournaments.service import Tournaments
from bot.games.notices import Notices

REQUESTS_FOR_A_DM = 2


@dataclass(frozen=True)
class Teller:
    """Each method gives the tournament as it is afterwards. What is raised stays owed."""

    _tournaments: Tournaments
    _message: TournamentMessage
    _clock: Clock
    _messenger: Messenger
    _notices: Notices

    async def tell(self, tournament: Tournament, requests: int) -> Tournament:
        """The most urgent step only, if that many requests are enough for it."""
        if public := news.for_channel(tournament):
            return await self._announce(tournament, public) if requests else tournament
        if entrant := next((each for each in tournament.everyone if each.awaits_dm), None):
            has_room = requests >= REQUESTS_FOR_A_DM
            return await self._dm(tournament, entrant) if has_room else tournament
        outdated = tournament.outdated_notices[:requests]
        for notice in outdated:
            await self._messenger.delete(notice.channel_id, notice.message_id)
        kept = tuple(notice for notice in tournament.notices if notice not in outdated)
        tournament = tournament._replace(notices=kept)
        for notice in _wrong_reminders(tournament)[: requests - len(outdated)]:
            tournament = await self._correct(tournament, notice)
        return tournament

    async def _announce(self, tournament: Tournament, public: News) -> Tournament:
        post, ids = tournament.post, [each.user_id for each in public.people]
        in_thread = news.suits_thread(tournament, public)
        where = tournament.games_channel_id if in_thread else post.channel_id
        view = await self._view(tournament, public)
        sent = post.editable and ids and await self._messenger.post(where, view, public.nonce, *ids)
        if ids and not sent and where != post.channel_id:
            await self._tournaments.leave_thread(tournament.id)
            return tournament
        by_dm = set() if sent else {e.number for e in public.people if await self._takes_dms(e)}
        if sent:
            tournament = _with_notice(tournament, public, where, sent)
        tournament = tournament.owing_dms(by_dm).with_told(
            {each.number for each in public.people if each.untold and not each.awaits_dm} - by_dm
        )
        if public.kind in (Kind.MOVED_UP, Kind.LEFT_OUT):
            return tournament
        pairings = tuple(pairing._replace(untold=False) for pairing in tournament.pairings)
        return tournament._replace(untold=False, pairings=pairings)

    async def _dm(self, tournament: Tournament, entrant: Entrant) -> Tournament:
        own = news.for_dm(tournament, entrant)
        if own and entrant.user_id and await self._takes_dms(entrant):
            view = await self._view(tournament, own, by_dm=True)
            try:
                sent = await self._messenger.dm(entrant.user_id, view, own.nonce)
            except discord.HTTPException as error:
                if error.code == failures.DMS_TOO_FAST:
                    refused = Tournament.with_refused_dm
                    await self._tournaments.change(tournament.id, refused, queue=False)
                raise
            if sent:
                tournament = _with_notice(tournament, own, *sent, dm_to=entrant.number)
        return tournament.with_told([entrant.number])

    async def _correct(self, tournament: Tournament, old: Notice) -> Tournament:
        """An edit notifies nobody, so they are still reminded only once."""
        view = await self._view(tournament, news.reminder(tournament), by_dm=old.dm_to is not None)
        await self._messenger.edit(old.channel_id, old.message_id, view)
        new = old._replace(reminder=tournament.outlook)
        return tournament._replace(
            notices=tuple(new if n == old else n for n in tournament.notices)
        )

    async def _view(self, tournament: Tournament, told: News, *, by_dm: bool = False) -> View:
        names = await self._message.names_in(tournament)
        return news_view(tournament, told, names, self._clock.skew(), by_dm=by_dm)

    async def _takes_dms(self, entrant: Entrant) -> bool:
        return entrant.user_id is not None and await self._notices.are_on(entrant.user_id)


def has_more_to_tell(tournament: Tournament) -> bool:
    owes_dms = any(each.awaits_dm for each in tournament.everyone)
    must_tidy = tournament.outdated_notices or _wrong_reminders(tournament)
    return bool(news.for_channel(tournament) or owes_dms or must_tidy)


def with_telling(newest: Tournament, seen: Tournament, told: Tournament) -> Tournament:
    """`newest`, with the changes that telling made to `seen`."""
    newest = newest._replace(notices=told.notices)
    if told != seen:
        newest = newest._replace(refused_dms=0)
    is_same_news = (newest.stage, newest.round) == (seen.stage, seen.round)
    if is_same_news and newest.games_channel_id == seen.games_channel_id:
        newest = newest._replace(untold=told.untold)
    for old, new in zip(seen.pairings, told.pairings, strict=True):
        if old != new:
            newest = newest.with_pairing(old, new)
    changed = set(told.everyone) - set(seen.everyone)
    newest = newest.owing_dms([each.number for each in changed if each.awaits_dm])
    return newest.with_told([each.number for each in changed if not each.awaits_dm])


def _wrong_reminders(tournament: Tournament) -> list[Notice]:
    shown = tournament.notices if tournament.stage is Stage.JOINING else ()
    return [notice for notice in shown if notice.reminder not in (None, tournament.outlook)]


def _with_notice(
    tournament: Tournament, told: News, channel_id: int, message_id: int, dm_to: int | None = None
) -> Tournament:
    """What stays true stays up. A forfeit's news outlasts its round, which may be all but over."""
    if not tournament.is_open or told.kind is Kind.LEFT_OUT:
        return tournament
    last_round = tournament.round + (told.kind is Kind.PLAY and not told.pairings)
    reminder = tournament.outlook if told.kind is Kind.REMINDER else None
    notice = Notice(channel_id, message_id, last_round, dm_to, reminder)
    return tournament._replace(notices=(*tournament.notices, notice))
