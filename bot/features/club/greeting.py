"""The one message that the bot posts without being asked to."""

import logging
from dataclasses import dataclass

import discord

from bot.chat.failures import UNREACHABLE, brief
from bot.chat.permissions import open_channel
from bot.chat.sender import Messenger
from bot.clock import HOUR, Clock
from bot.features.club.arrivals import Arrivals
from bot.features.club.store import Schedules
from bot.features.club.views import greeting_view
from bot.games.guilds import Guilds
from bot.i18n import texts_for

logger = logging.getLogger(__name__)

NEW_FOR = HOUR


@dataclass(frozen=True)
class Greeter:
    """It is noted before it is sent, since one greeting too few is better than one too many."""

    _arrivals: Arrivals
    _schedules: Schedules
    _guilds: Guilds
    _messenger: Messenger
    _clock: Clock

    async def greet(self, guild: discord.Guild) -> None:
        # A new database knows no server, and Discord may announce an old one again.
        joined_at = guild.me and guild.me.joined_at
        is_recent = joined_at and self._clock.calendar() - joined_at.timestamp() < NEW_FOR
        if not (is_recent and await self._arrivals.claim(guild.id)):
            return
        # With a schedule, it had only the commands, and an admin has followed the screen's link.
        if await self._schedules.get(guild.id) or not (channel := open_channel(guild)):
            return
        settings = await self._guilds.settings(guild.id)
        t = texts_for(settings.language or guild.preferred_locale.value)
        try:
            await self._messenger.post(channel.id, greeting_view(t), f"hello{guild.id:x}")
        except UNREACHABLE as error:
            logger.info("Could not greet server %d: %s", guild.id, brief(error))
