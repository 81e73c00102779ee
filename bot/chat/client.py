"""The discord.py client: start-up, routing, the background loops and shutdown."""

import asyncio
import logging
from collections.abc import Awaitable

import discord
from discord import app_commands
from discord.ext import tasks

from bot.chat.board_updater import BoardUpdater
from bot.chat.commands.admin import AdminCommands
from bot.chat.commands.describe import Translator
from bot.chat.commands.game_buttons import GameButtons
from bot.chat.commands.member import MemberCommands
from bot.chat.commands.play import PlayCommands
from bot.chat.interactions.limits import Limits
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.interactions.runner import InteractionRunner
from bot.chat.maintenance import Maintenance
from bot.errors import SetupError
from bot.services import Services
from bot.services.backend import NUMPY_NOTICE
from bot.services.deadlines import BEAT_EVERY, STARTING
from bot.settings import Settings
from engine.variants import DEFAULT_VARIANT

logger = logging.getLogger(__name__)

MAINTAIN_EVERY = 10
PERMISSIONS = discord.Permissions(view_channel=True)
"""Answering needs none. Seeing the channel lets the bot redraw a board between clicks."""


class _Commands(app_commands.CommandTree[discord.Client]):
    """The slash commands, with an answer for one that discord.py cannot match."""

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """A command comes here only if Discord's copy of it is out of date."""
        logger.warning("Could not run a command: %s", error)
        await Reply(interaction).tell("refused.unknown_command")


class TicTacToeBot(discord.AutoShardedClient):
    """The bot. It joins Discord's events to the commands, the buttons and the services."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=settings.shards,
        )
        self.services = Services(settings, lambda: int(discord.utils.utcnow().timestamp()))
        boards = BoardUpdater(self.services)
        limits = Limits(settings.commands_per_minute, self.services.now)
        self._runner = InteractionRunner(limits)
        self._maintenance = Maintenance(self, self.services, boards)
        play = PlayCommands(self.services, self._runner, boards)
        member = MemberCommands(self.services, self._runner, self._maintenance)
        admin = AdminCommands(self.services, self._runner, self._maintenance)
        self.buttons = ButtonRouter(limits)
        for owner in (GameButtons(self.services, boards), member, admin):
            owner.register(self.buttons)
        self.tree = _Commands(
            self,
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
        )
        for command in (play.command(), member, admin):
            self.tree.add_command(command)

    @property
    def invite_link(self) -> str:
        assert self.application_id is not None
        return discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        if self.services.moves.backend == "numpy":
            logger.warning(NUMPY_NOTICE)
        await self.services.open()
        await self.services.models.log(DEFAULT_VARIANT)
        await self.tree.set_translator(Translator())
        await self.tree.sync()
        await self.services.deadlines.start()
        self._beating.start()
        self._maintaining.start()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self._runner.serve(interaction, self.buttons.route)

    async def on_ready(self) -> None:
        logger.info("Ready: %d servers on %d shards", len(self.guilds), len(self.shards))
        await _survive(self.services.deadlines.regained(STARTING))

    async def on_shard_connect(self, shard: int) -> None:
        logger.info("Shard %d is connected", shard)
        await _survive(self.services.deadlines.regained(shard))

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        logger.info("Shard %d is disconnected", shard)
        self.services.deadlines.lost(shard)

    async def close(self) -> None:
        self._beating.cancel()
        self._maintaining.cancel()
        self.services.training.stop()
        await self._runner.close()
        try:
            await super().close()
        finally:
            await asyncio.shield(self.services.close())

    @tasks.loop(seconds=BEAT_EVERY)
    async def _beating(self) -> None:
        await _survive(self.services.deadlines.beat())

    @tasks.loop(seconds=MAINTAIN_EVERY)
    async def _maintaining(self) -> None:
        await _survive(self.services.models.refresh())
        await _survive(self._maintenance.run())


async def _survive(chore: Awaitable[object]) -> None:
    """An error would end a loop for good."""
    try:
        await chore
    except SetupError as error:
        logger.error("%s", error)
    except Exception:
        logger.exception("A background task failed")
