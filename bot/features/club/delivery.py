"""Carrying out what a server's schedule says is due, exactly once."""

from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from bot.chat.sender import NONCE_LASTS, Messenger
from bot.clock import HOUR, Clock
from bot.features import Announcement, Feature, Routine
from bot.features.club.rules import RESTS_AFTER, Schedule
from bot.features.club.store import Schedules
from bot.games.guilds import Guilds
from bot.games.occasion import NotYetError, Occasion, Period
from bot.games.outages import Outages
from bot.games.post import RETRY_IN

OBSTACLE_LASTS = HOUR // 2
"""Nothing tells the bot that a channel is usable again, so it looks after this long."""


@dataclass(frozen=True)
class ScheduleDelivery:
    """A routine may be run twice, and does its work once. So the risk lies in its message.

    The first try is noted before it is made. A later one looks for the message in the channel
    first. Where the bot may not read there, it relies on the nonce, for as long as that lasts.
    """

    _schedules: Schedules
    _guilds: Guilds
    _messenger: Messenger
    _outages: Outages
    _clock: Clock
    _everyone: Feature

    async def deliver(self, guild_id: int) -> None:
        """One occasion at a time. Whatever goes wrong, even a crash, it is tried again."""
        schedule = await self._schedules.claim(guild_id)
        if not (schedule and (due := schedule.due(self._clock.now()))):
            return
        guild, outages = self._messenger.client.get_guild(guild_id), self._outages
        if guild and not guild.unavailable:
            for period in due:
                with suppress(NotYetError):
                    await self._carry_out(schedule, period, guild)
                    return
        elif guild or not await outages.uptime.is_up(guild_id) or outages.is_loading(guild_id):
            return  # Unlike a server that has removed the bot, this one may be back at any moment.
        await self._schedules.postpone(guild_id, OBSTACLE_LASTS)

    async def is_resting(self, schedule: Schedule) -> bool:
        since, queries = self._clock.now() - RESTS_AFTER, self._everyone.activities
        is_new = schedule.turns[Period.DAILY].on_since > since
        return not (is_new or await self._schedules.has_played(schedule.guild_id, since, queries))

    async def announced(self, schedule: Schedule) -> int | None:
        """When the weekly one starts, if it has been announced and is still to come."""
        at, routine = schedule.turns[Period.WEEKLY].last_at, self.routine(Period.WEEKLY)
        if not routine or at <= self._clock.now():
            return None
        is_off = routine.stands and not await routine.stands(schedule.guild_id, at)
        return None if is_off else at

    def routine(self, period: Period) -> Routine | None:
        return next((each for each in self._everyone.routines if each.period is period), None)

    async def occasion(self, schedule: Schedule, period: Period, guild: discord.Guild) -> Occasion:
        """The next one."""
        plan, settings = schedule.plan, await self._guilds.settings(guild.id)
        return Occasion(
            guild_id=guild.id,
            channel_id=plan.channel_id,
            at=schedule.next_at(period, self._clock.now()),
            zone=plan.zone,
            language=settings.language or guild.preferred_locale.value,
            settings=replace(settings, move_time=plan.move_time),
            variant=plan.variant,
        )

    async def _carry_out(self, schedule: Schedule, period: Period, guild: discord.Guild) -> None:
        channel = guild.get_channel(schedule.plan.channel_id)
        granted = channel.permissions_for(guild.me) if channel else discord.Permissions.none()
        may_post = granted.view_channel and granted.send_messages
        if not may_post and period is not Period.MONTHLY:  # A season closes even unannounced.
            raise NotYetError
        occasion = await self.occasion(schedule, period, guild)
        routine = self.routine(period)
        if routine and not (period is Period.DAILY and await self.is_resting(schedule)):
            announcement = await routine.run(occasion)
            if announcement and may_post:
                may_read = granted.read_message_history
                if not await self._announce(announcement, occasion, period, may_read):
                    return
        now = self._clock.now()
        await self._schedules.change(guild.id, lambda old: old.done(period, occasion.at, now))

    async def _announce(
        self, announcement: Announcement, occasion: Occasion, period: Period, may_read: bool
    ) -> bool:
        """False if another process has just done it, or an admin has just moved it."""
        now, view, channel_id = self._clock.now(), announcement.view, occasion.channel_id
        schedule = await self._schedules.change(
            occasion.guild_id, lambda old: old.trying(period, occasion.at, now), RETRY_IN
        )
        if not schedule or schedule.turns[period].next_at != occasion.at:
            return False
        message_id, tried_at = None, schedule.turns[period].tried_at or now
        if tried_at < now and may_read:
            message_id = await self._messenger.find(channel_id, view, tried_at + self._clock.skew())
        elif now - tried_at > NONCE_LASTS:
            return True  # It may be there, and one too few is better than one too many.
        nonce = f"{occasion.guild_id:x}{period[0]}{occasion.at:x}"
        message_id = message_id or await self._messenger.post(channel_id, view, nonce)
        if message_id and announcement.posted:
            await announcement.posted(message_id)
        return True
