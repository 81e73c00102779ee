"""The bot's own discord.py client: start-up, the work in the background, and shutdown."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.ai.moves import NUMPY_NOTICE
from bot.app import App
from bot.chat import permissions
from bot.chat.command_upload import CommandUpload
from bot.chat.connection import Connection
from bot.chat.routing import Translator
from bot.settings import Settings
from bot.shards.leases import ALONE
from bot.shards.uptime import shard_of
from engine.variants import DEFAULT_VARIANT

logger = logging.getLogger(__name__)


UPLOAD_WAIT = 3
"""The bot connects after this many seconds even if its commands are not uploaded yet."""


class TicTacToeBot(Connection):
    """The bot. Alone, it connects every shard itself.

    As one of several processes it only sends requests, and `ShardKeeper` connects its shards.
    """

    def __init__(self, settings: Settings, process_id: int = ALONE) -> None:
        self.app = app = App(self, settings, process_id)
        super().__init__(settings, app.listeners, settings.shards)
        self.leased: dict[int, Connection] = {}
        self._upload = CommandUpload(self.tree, app.cluster)
        self._jobs = [self._upload.job, app.listeners.heartbeat, app.sender.job, *app.declared.jobs]

    @property
    def invite_link(self) -> str:
        assert self.application_id is not None
        return discord.utils.oauth_url(self.application_id, permissions=permissions.USUAL)

    def get_guild(self, guild_id: int, /) -> discord.Guild | None:
        """A leased shard's servers are in the cache of that shard's connection."""
        leased = self.leased.get(shard_of(guild_id, self.app.uptime.shard_count))
        return leased.get_guild(guild_id) if leased else super().get_guild(guild_id)

    async def setup_hook(self) -> None:
        app = self.app
        if app.ai.moves.backend == "numpy":
            logger.warning(NUMPY_NOTICE)
        app.clock.start()
        await app.db.open(verify=False)
        await app.ai.models.log(DEFAULT_VARIANT)
        await app.guilds.load_languages()
        await self.tree.set_translator(Translator())
        if app.cluster:
            # No other call of discord.py's tells how many shards Discord recommends.
            recommended, _, limits = await self.http.get_bot_gateway()
            await app.cluster.join(self.shard_count, recommended, limits["max_concurrency"])
        else:
            await app.uptime.start_alone()
        for job in self._jobs:
            job.start()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._upload.tried.wait(), UPLOAD_WAIT)

    async def close(self) -> None:
        self.app.ai.worker.stop()
        await self.app.runner.close()
        for job in self._jobs:
            await job.stop()
        await self.app.sender.close()
        try:
            if not isinstance(self.loop, asyncio.AbstractEventLoop) and not self.is_closed():
                # discord.py cannot close a sharded client that was never entered or logged in.
                await self.__aenter__()
            await super().close()
        finally:
            await asyncio.shield(self.app.close())
