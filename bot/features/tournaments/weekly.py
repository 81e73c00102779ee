"""The tournament on a server's schedule, and what a daily post says of the next one."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from discord.utils import time_snowflake

from bot.clock import Clock
from bot.features import Announcement, News
from bot.features.tournaments.message import TournamentMessage
from bot.features.tournaments.rules import MOST_PLAYERS, Stage, Tournament
from bot.features.tournaments.service import Tournaments
from bot.features.tournaments.store import TournamentTables
from bot.features.tournaments.threads import Threads
from bot.games.occasion import NotYetError, Occasion
from bot.games.outbox import Outbox
from bot.games.post import Post
from bot.i18n import RelativeTime, Texts

IDS_IN_A_SECOND = 1000 << 22


@dataclass
class Weekly:
    _tournaments: Tournaments
    _table: TournamentTables
    _message: TournamentMessage
    _threads: Threads
    _outbox: Outbox
    _clock: Clock
    _followed_skew: int | None = field(init=False, default=None)

    async def run(self, occasion: Occasion) -> Announcement | None:
        await self._discard_unannounced(occasion)
        tournament = await self._made_for(occasion)
        if (
            tournament.stage is not Stage.JOINING
            or tournament.post.channel_id != occasion.channel_id
        ):
            return None
        view = await self._message.view(tournament)
        return Announcement(view, partial(self._posted, tournament.id))

    async def stands(self, guild_id: int, at: int) -> bool:
        return any(each.scheduled_at == at for each in await self._to_come(guild_id))

    async def news(self, t: Texts, guild_id: int) -> News | None:
        """The soonest that has a free place, whoever made it."""
        for each in await self._to_come(guild_id):
            if len(each.entrants) < MOST_PLAYERS:
                at = each.due_on_calendar(self._clock.skew())
                return News(at, t("tournament.open", link=each.link, when=RelativeTime(at)))
        return None

    async def follow_calendar(self) -> None:
        """The outbox goes by the bot's clock, which falls behind if the machine sleeps."""
        if (skew := self._clock.skew()) != self._followed_skew:
            await self._table.follow_calendar(skew)
            self._followed_skew = skew
            self._outbox.wake()

    async def _to_come(self, guild_id: int) -> list[Tournament]:
        """Those that people can see, soonest first."""
        skew, now = self._clock.skew(), self._clock.now()
        return [
            each
            for each in await self._tournaments.taking_entries(guild_id)
            if each.post.message_id and each.due_on_clock(skew) > now
            if not self._threads.has_lost_channel(each)
        ]

    async def _discard_unannounced(self, occasion: Occasion) -> None:
        """One that was made for a time or a channel that an admin has changed since."""
        for each in await self._tournaments.taking_entries(occasion.guild_id):
            is_this = (each.scheduled_at, each.post.channel_id) == (
                occasion.at,
                occasion.channel_id,
            )
            if each.scheduled_at and not (is_this or each.post.message_id or each.entrants):
                await self._table.discard(each.id)

    async def _made_for(self, occasion: Occasion) -> Tournament:
        """It takes a second turn of the loop if the ID that it drew was taken."""
        while not (made := await self._table.scheduled(occasion.guild_id, occasion.at)):
            this_second = time_snowflake(datetime.fromtimestamp(self._clock.now(), UTC))
            new = Tournament(
                Post(occasion.channel_id, editable=True),
                id=this_second + secrets.randbelow(IDS_IN_A_SECOND),
                guild_id=occasion.guild_id,
                variant_id=occasion.variant.id,
                move_time=occasion.settings.move_time,
                rounds=0,
                language=occasion.language,
                colour=occasion.settings.colour,
                due_at=occasion.at,
                scheduled_at=occasion.at,
                reminds=True,
            )
            if (await self._tournaments.add(new)).scheduled_at != occasion.at:
                raise NotYetError
        return await self._tournaments.get(made)

    async def _posted(self, tournament_id: int, message_id: int) -> None:
        """The message is up to date, so this queues no edit."""

        def adopting(tournament: Tournament) -> Tournament:
            return tournament.with_post(tournament.post.adopting(message_id))

        await self._tournaments.change(tournament_id, adopting, queue=False)
