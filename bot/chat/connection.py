"""A connection to Discord, and what each of its events means."""

import logging

import discord
from discord import app_commands

from bot.chat.background.chore import Chore
from bot.chat.failures import request_deadlines
from bot.chat.frontend import Frontend
from bot.chat.interactions.reply import Reply
from bot.services.deadlines import CHECK_EVERY

logger = logging.getLogger(__name__)

TIDY_EVERY = 3600


class _Commands(app_commands.CommandTree[discord.Client]):
    """The slash commands, with an answer for one that discord.py cannot match."""

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """A command comes here only if Discord's copy of it is out of date."""
        logger.warning("Could not run a command: %s", error)
        await Reply(interaction).tell("refused.unknown_command")


class Connection(discord.AutoShardedClient):
    """Hands Discord's events to the frontend and the services."""

    def __init__(
        self, frontend: Frontend, shard_count: int | None, shard_ids: list[int] | None = None
    ) -> None:
        self.frontend = frontend
        self.services = frontend.services
        proxy = self.services.settings.proxy
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
            proxy=proxy.get_secret_value() if proxy else None,
            http_trace=request_deadlines(),
        )
        self.shard_ids = shard_ids
        self.tree = _Commands(
            self,
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
        )
        for command in frontend.commands:
            self.tree.add_command(command)
        self._tidying = Chore(self._tidy, TIDY_EVERY)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.frontend.runner.serve(interaction, self.frontend.buttons.route)

    async def on_ready(self) -> None:
        logger.info("Ready: %d servers on %d shards", len(self.guilds), len(self.shards))
        self._tidying.start()  # Only now has Discord said which servers the bot is in.

    async def on_shard_connect(self, shard: int) -> None:
        logger.info("Shard %d is connected", shard)
        self.services.uptime.connect(shard, self.shard_count)
        self.frontend.heartbeat.wake()

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        logger.info("Shard %d is disconnected", shard)
        self.services.uptime.disconnect(shard)
        self.frontend.heartbeat.wake()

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
        await self._tidying.stop()
        await super().close()

    async def _tidy(self) -> None:
        retention, guild_ids = self.services.retention, {guild.id for guild in self.guilds}
        await retention.take_stock(guild_ids, list(self.shards), self.shard_count)
        if 0 in self.shards:  # This is for the whole database, so one process does it.
            await retention.delete_old()
