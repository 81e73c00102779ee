"""The bot's own discord.py client: start-up, the work in the background, and shutdown."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.chat.background.chore import Chore
from bot.chat.background.command_upload import CommandUpload
from bot.chat.commands.describe import Translator
from bot.chat.connection import Connection
from bot.chat.frontend import Frontend
from bot.domain.sharing import ALONE
from bot.services import Services
from bot.services.backend import NUMPY_NOTICE
from bot.services.clock import Clock
from bot.services.deadlines import CHECK_EVERY
from bot.services.uptime import shard_of
from bot.settings import Settings
from engine.variants import DEFAULT_VARIANT

logger = logging.getLogger(__name__)

UPLOAD_WAIT = 3
"""The bot connects after this many seconds even if its commands are not uploaded yet."""
PERMISSIONS = discord.Permissions(view_channel=True)
"""Answering needs none. Seeing the channel lets the bot redraw a board between clicks."""


class TicTacToeBot(Connection):
    """The bot. Alone, it connects every shard itself.

    As one of several processes it only sends requests, and `ShardKeeper` connects its shards.
    """

    def __init__(self, settings: Settings, process_id: int = ALONE) -> None:
        services = Services(settings, Clock(lambda: discord.utils.utcnow().timestamp()), process_id)
        super().__init__(Frontend(self, services), settings.shards)
        self.leased: dict[int, Connection] = {}
        self._upload = CommandUpload(self.tree, services.cluster)
        self._chores = [
            self._upload.chore,
            self.frontend.heartbeat,
            self.frontend.sender.chore,
            Chore(services.deadlines.end_duels, CHECK_EVERY),
            Chore(services.deadlines.end_others, CHECK_EVERY),
            Chore(services.notices.remind, CHECK_EVERY),
            Chore(services.models.refresh, CHECK_EVERY),
        ]
        if services.cluster:
            self._chores.append(Chore(services.cluster.forget_claims, CHECK_EVERY))
        if settings.metrics_port:
            self._chores.append(Chore(services.redraws.measure, CHECK_EVERY))

    @property
    def invite_link(self) -> str:
        assert self.application_id is not None
        return discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)

    def get_guild(self, guild_id: int, /) -> discord.Guild | None:
        """A leased shard's servers are in the cache of that shard's connection."""
        leased = self.leased.get(shard_of(guild_id, self.services.uptime.shard_count))
        return leased.get_guild(guild_id) if leased else super().get_guild(guild_id)

    async def setup_hook(self) -> None:
        services = self.services
        if services.moves.backend == "numpy":
            logger.warning(NUMPY_NOTICE)
        services.clock.start()
        await services.open()
        await services.models.log(DEFAULT_VARIANT)
        await services.guilds.load_languages()
        await self.tree.set_translator(Translator())
        if services.cluster:
            # No other call of discord.py's tells how many shards Discord recommends.
            recommended, _, limits = await self.http.get_bot_gateway()
            await services.cluster.join(self.shard_count, recommended, limits["max_concurrency"])
        else:
            await services.uptime.start_alone()
        for chore in self._chores:
            chore.start()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._upload.tried.wait(), UPLOAD_WAIT)

    async def close(self) -> None:
        self.services.worker.stop()
        await self.frontend.runner.close()
        for chore in self._chores:
            await chore.stop()
        await self.frontend.sender.close()
        try:
            if not isinstance(self.loop, asyncio.AbstractEventLoop) and not self.is_closed():
                # discord.py cannot close a sharded client that was never entered or logged in.
                await self.__aenter__()
            await super().close()
        finally:
            await asyncio.shield(self.services.close())
