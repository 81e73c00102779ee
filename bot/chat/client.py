"""The discord.py client: start-up, routing and shutdown."""

import asyncio
import logging

import discord
from discord import app_commands
from discord.ext import tasks

from bot.brain import NUMPY_NOTICE
from bot.chat.admin import Admin
from bot.chat.boards import Boards
from bot.chat.buttons import Press
from bot.chat.describe import Translator
from bot.chat.desk import Desk
from bot.chat.play import Play
from bot.chat.reply import Reply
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
        self._desk = Desk()
        self._play = Play(self.services, self._desk, Boards(self.services.games))
        self.tree = _Commands(self)
        self.tree.add_command(self._play.command())
        self.tree.add_command(Admin(self.services, self._desk))

    async def setup_hook(self) -> None:
        if self.services.brain.backend == "numpy":
            logger.warning(NUMPY_NOTICE)
        await self.services.store.open()
        await self.services.brain.snapshot(3)
        await self.tree.set_translator(Translator())
        await self.tree.sync()
        self._watch_log.start()

    @property
    def invite_link(self) -> str:
        assert self.application_id is not None
        return discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self._desk.serve(interaction, self._click)

    async def _click(self, reply: Reply) -> None:
        press = Press.parse(reply.interaction.custom_id or "")
        await self._play.click(reply, press)

    @tasks.loop(seconds=10)
    async def _watch_log(self) -> None:
        try:
            await self.services.brain.refresh()
        except Exception:
            logger.exception("Could not look for a new log")

    async def close(self) -> None:
        self._watch_log.cancel()
        self.services.training.stop()
        await self._desk.close()
        try:
            await super().close()
        finally:
            await asyncio.shield(self.services.close())
