"""Closing a season: with `/ttt-admin season`, or each month by itself."""

from dataclasses import dataclass
from functools import partial

from bot.chat.parts import View, card
from bot.chat.people import KnownNames
from bot.chat.reply import Reply
from bot.features import Announcement, News
from bot.features.ratings.roster import Need, Roster
from bot.features.ratings.seasons import Podiums, Seasons
from bot.features.ratings.views import afresh, champions_view, confirm_close_view
from bot.games.names import Names
from bot.games.occasion import Occasion
from bot.i18n import Texts, texts_for


@dataclass(frozen=True)
class Closing:
    _seasons: Seasons
    _roster: Roster
    _names: Names

    async def ask(self, reply: Reply) -> View:
        season = await self._seasons.to_close(reply.guild_id)
        await self._look_at_tops(reply.guild_id, reply.user_id, Need.SHOWING)
        return confirm_close_view(reply.t, season, *await self._podiums(reply.guild_id, None))

    async def by_hand(self, reply: Reply, season: int, *_: int) -> None:
        t = texts_for((await reply.caller.request()).language)
        await self._seasons.check_open(reply.guild_id, season)
        await self._look_at_tops(reply.guild_id, reply.user_id, Need.CLOSING_BY_HAND)
        await self._seasons.close(reply.guild_id, season)
        await reply.update(card(reply.t("season.closed", season=season)))
        view = champions_view(t, season, *await self._podiums(reply.guild_id, season))
        await reply.post(view, private=False)

    async def on_schedule(self, occasion: Occasion) -> Announcement | None:
        guild_id, at = occasion.guild_id, occasion.at
        # A shard has too few questions for all its servers, so they go where a medal is at stake.
        if await self._seasons.has_medals_to_give(guild_id, at):
            await self._look_at_tops(guild_id, None, Need.CLOSING_ON_SCHEDULE)
        if not (season := await self._seasons.close_for(guild_id, at)):
            return None
        podiums = await self._podiums(guild_id, season, may_fetch=False)
        return Announcement(champions_view(texts_for(occasion.language), season, *podiums))

    async def news(self, t: Texts, guild_id: int) -> News | None:
        if not (closed := await self._seasons.just_closed(guild_id)):
            return None
        season, at = closed
        return News(at, f"🏆 {t('season.closed', season=season)} {afresh(t, season)}")

    async def _look_at_tops(self, guild_id: int, asker: int | None, need: Need) -> None:
        tops = partial(self._seasons.tops, guild_id)
        await self._roster.look_for_leavers(guild_id, tops, asker, need)

    async def _podiums(
        self, guild_id: int, closed: int | None, *, may_fetch: bool = True
    ) -> tuple[Podiums, KnownNames]:
        """Whoever has asked not to be named keeps their medal, as "someone"."""
        podiums = await self._seasons.podiums(guild_id, closed)
        people = {leader.user_id for medals in podiums.values() for _, leader in medals}
        unnamed = await self._names.unnamed(people)
        for medals in podiums.values():
            medals[:] = [
                (place, leader._replace(user_id=None) if leader.user_id in unnamed else leader)
                for place, leader in medals
            ]
        return podiums, await self._roster.names_of(guild_id, people - unnamed, may_fetch=may_fetch)
