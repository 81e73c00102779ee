"""The discord.py client: start-up, Discord's events, and shutdown."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord import app_commands

from bot.chat.background.chore import Chore
from bot.chat.background.command_upload import CommandUpload
from bot.chat.background.edit_sender import EditSender
from bot.chat.board_updater import BoardUpdater
from bot.chat.commands.admin import AdminCommands
from bot.chat.commands.describe import Translator
from bot.chat.commands.game_buttons import GameButtons
from bot.chat.commands.game_list import GameList
from bot.chat.commands.member import MemberCommands
from bot.chat.commands.play import PlayCommands
from bot.chat.failures import request_deadlines
from bot.chat.interactions.limits import Limits
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.interactions.runner import InteractionRunner
from bot.services import Services
from bot.services.backend import NUMPY_NOTICE
from bot.services.clock import Clock
from bot.services.deadlines import CHECK_EVERY
from bot.services.uptime import BEAT_EVERY
from bot.settings import Settings
from engine.variants import DEFAULT_VARIANT

logger = logging.getLogger(__name__)

UPLOAD_WAIT = 3
"""The bot connects after this many seconds even if its commands are not uploaded yet."""
DELETE_EVERY = 3600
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
            proxy=settings.proxy.get_secret_value() if settings.proxy else None,
            http_trace=request_deadlines(),
        )
        self.services = services = Services(
            settings, Clock(lambda: discord.utils.utcnow().timestamp())
        )
        boards = BoardUpdater(services)
        limits = Limits(settings.commands_per_minute, services.clock.now)
        self._runner = InteractionRunner(limits)
        self._sender = EditSender(self, services, boards)
        game_list = GameList(services, boards, self._sender)
        play = PlayCommands(services, self._runner, boards)
        member = MemberCommands(services, self._runner, game_list)
        admin = AdminCommands(services, self._runner)
        self.buttons = ButtonRouter(limits)
        for owner in (GameButtons(services, boards), game_list, member, admin):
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
        self._upload = CommandUpload(self.tree)
        self._heartbeat = Chore(services.uptime.beat, BEAT_EVERY)
        self._chores = [
            self._upload.chore,
            self._heartbeat,
            self._sender.chore,
            Chore(services.deadlines.end_duels, CHECK_EVERY),
            Chore(services.deadlines.end_others, CHECK_EVERY),
            Chore(services.models.refresh, CHECK_EVERY),
        ]
        # This waits until Discord has said which servers the bot is in.
        self._deletion = Chore(
            lambda: services.retention.delete_old([guild.id for guild in self.guilds]), DELETE_EVERY
        )

    @property
    def invite_link(self) -> str:
        assert self.application_id is not None
        return discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        if self.services.moves.backend == "numpy":
            logger.warning(NUMPY_NOTICE)
        self.services.clock.start()
        await self.services.open()
        await self.services.models.log(DEFAULT_VARIANT)
        await self.tree.set_translator(Translator())
        await self.services.uptime.start()
        for chore in self._chores:
            chore.start()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._upload.tried.wait(), UPLOAD_WAIT)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self._runner.serve(interaction, self.buttons.route)

    async def on_ready(self) -> None:
        logger.info("Ready: %d servers on %d shards", len(self.guilds), len(self.shards))
        self._deletion.start()

    async def on_shard_connect(self, shard: int) -> None:
        logger.info("Shard %d is connected", shard)
        self.services.uptime.connected(shard, self.shard_count)
        self._heartbeat.wake()

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        logger.info("Shard %d is disconnected", shard)
        self.services.uptime.disconnected(shard)
        self._heartbeat.wake()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.services.retention.joined(guild.id)
        await self.services.turns.resume_clocks(guild.id, None)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.services.turns.stop_clocks(guild.id, None, retry_at=None)
        await self.services.retention.removed(guild.id)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        retry_at = self.services.clock.now() + CHECK_EVERY
        await self.services.turns.stop_clocks(guild.id, None, retry_at)

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        state = event.data["thread_metadata"]
        if state["archived"] or state.get("locked"):
            await self.services.turns.stop_clocks(event.guild_id, event.thread_id, retry_at=None)
        else:
            await self.services.turns.resume_clocks(event.guild_id, event.thread_id)

    async def close(self) -> None:
        self.services.training.stop()
        await self._runner.close()
        for chore in (*self._chores, self._deletion):
            await chore.stop()
        await self._sender.close()
        try:
            if not isinstance(self.loop, asyncio.AbstractEventLoop) and not self.is_closed():
                # discord.py cannot close a sharded client that was never entered or logged in.
                await self.__aenter__()
            await super().close()
        finally:
            await asyncio.shield(self.services.close())
