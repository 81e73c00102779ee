"""The discord.py client: start-up, routing, the background loops and shutdown."""

import asyncio
import logging
from collections.abc import Awaitable

import discord
from discord import app_commands
from discord.ext import tasks

from bot.brain import NUMPY_NOTICE
from bot.chat.admin import Admin
from bot.chat.boards import Boards
from bot.chat.buttons import ADMIN_ACTIONS, MEMBER_ACTIONS, TURN_ACTIONS, Press
from bot.chat.describe import Translator
from bot.chat.desk import Desk
from bot.chat.limits import Limits
from bot.chat.member import Member
from bot.chat.play import Play
from bot.chat.reply import Reply
from bot.chat.sweep import Sweep
from bot.clock import BEAT_EVERY, STARTING
from bot.errors import SetupError
from bot.services import Services
from bot.settings import Settings

logger = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(view_channel=True)
"""Answering needs none. Seeing the channel lets the bot redraw a board between clicks."""


class _Commands(app_commands.CommandTree[discord.Client]):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """Only a command that never reached the desk: Discord's copy of it is out of date."""
        logger.warning("Could not run a command: %s", error)
        await Reply(interaction).tell("refused.unknown_command")


class TicTacToeBot(discord.AutoShardedClient):
    def __init__(self, settings: Settings) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=settings.shards,
        )
        self.services = Services(settings, lambda: int(discord.utils.utcnow().timestamp()))
        boards = Boards(self.services)
        self._desk = Desk(Limits(settings.commands_per_minute, self.services.now))
        self._sweep = Sweep(self, self.services, boards)
        self._play = Play(self.services, self._desk, boards)
        self._member = Member(self.services, self._desk, self._sweep)
        self._admin = Admin(self.services, self._desk, self._sweep)
        self.tree = _Commands(
            self,
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
        )
        for command in (self._play.command(), self._member, self._admin):
            self.tree.add_command(command)

    @property
    def invite_link(self) -> str:
        assert self.application_id is not None
        return discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        if self.services.brain.backend == "numpy":
            logger.warning(NUMPY_NOTICE)
        await self.services.store.open()
        await self.services.brain.snapshot(3)
        await self.tree.set_translator(Translator())
        await self.tree.sync()
        await self.services.clock.start()
        self._beating.start()
        self._sweeping.start()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self._desk.serve(interaction, self._click)

    async def on_ready(self) -> None:
        logger.info("Ready: %d servers on %d shards", len(self.guilds), len(self.shards))
        await _survive(self.services.clock.regained(STARTING))

    async def on_shard_connect(self, shard: int) -> None:
        logger.info("Shard %d is connected", shard)
        await _survive(self.services.clock.regained(shard))

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        logger.info("Shard %d is disconnected", shard)
        self.services.clock.lost(shard)

    async def close(self) -> None:
        self._beating.cancel()
        self._sweeping.cancel()
        self.services.training.stop()
        await self._desk.close()
        try:
            await super().close()
        finally:
            await asyncio.shield(self.services.close())

    async def _click(self, reply: Reply) -> None:
        press = Press.parse(reply.interaction.custom_id or "")
        if press.action not in TURN_ACTIONS:
            self._desk.limits.charge(reply.user_id)
        if press.action in ADMIN_ACTIONS:
            await self._admin.click(reply, press)
        elif press.action in MEMBER_ACTIONS:
            await self._member.click(reply, press)
        else:
            await self._play.click(reply, press)

    @tasks.loop(seconds=BEAT_EVERY)
    async def _beating(self) -> None:
        await _survive(self.services.clock.beat())

    @tasks.loop(seconds=10)
    async def _sweeping(self) -> None:
        await _survive(self.services.brain.refresh())
        await _survive(self._sweep.run())


async def _survive(chore: Awaitable[object]) -> None:
    """An error would end a loop for good."""
    try:
        await chore
    except SetupError as error:
        logger.error("%s", error)
    except Exception:
        logger.exception("A background task failed")
