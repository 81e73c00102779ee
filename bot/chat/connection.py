"""A connection to Discord, and what each of its events means."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

import discord
from discord import app_commands

from bot.chat.illustrator import Illustrator
from bot.chat.job import Job
from bot.chat.lifeline import Lifeline
from bot.chat.places import Places
from bot.chat.routing import Router
from bot.chat.timeouts import request_deadlines
from bot.games.deadlines import Deadlines
from bot.games.game import NO_GUILD
from bot.games.outages import Outages, Place
from bot.games.retention import Retention
from bot.settings import Settings

logger = logging.getLogger(__name__)

TIDY_EVERY = 3600
SPARE_LOGINS = 0.05
"""This share of the day's logins is left for more shards, and for reconnecting."""

OnJoin = Callable[[discord.Guild], Awaitable[None]]
"""It is called before the membership is stored, so it can tell whether the server is new."""


class Listeners(NamedTuple):
    """Who hears of Discord's events. A process has one set, however many connections it has."""

    router: Router
    outages: Outages
    heartbeat: Job
    deadlines: Deadlines
    retention: Retention
    illustrator: Illustrator
    on_join: Sequence[OnJoin]


class Connection(discord.AutoShardedClient):
    """Hands Discord's events to the listeners."""

    def __init__(
        self,
        settings: Settings,
        listeners: Listeners,
        shard_count: int | None,
        shard_ids: list[int] | None = None,
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
            proxy=settings.proxy.get_secret_value() if settings.proxy else None,
            http_trace=request_deadlines(),
        )
        self.shard_ids = shard_ids
        self.tree = app_commands.CommandTree(
            self,
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
        )
        self.tree.error(listeners.router.outdated_command)
        for command in listeners.router.slash_commands:
            self.tree.add_command(command)
        self.illustrator = listeners.illustrator
        """A `Reply` finds it here, by way of its interaction."""
        self._to = listeners
        self._places = Places(self, listeners.outages, listeners.deadlines)
        self._tidying = Job(self._tidy, TIDY_EVERY)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self._to.outages.uptime.hear(interaction.guild_id or NO_GUILD)
        if interaction.type is discord.InteractionType.component:
            await self._to.router.runner.serve(interaction, self._to.router.click)

    async def on_ready(self) -> None:
        logger.info("Ready: %d servers on %d shards", len(self.guilds), len(self.shards))
        self._tidying.start()  # Only now has Discord said which servers the bot is in.

    async def on_shard_connect(self, shard: int) -> None:
        self._to.outages.start_loading(shard)
        await self.on_shard_resumed(shard)

    async def on_shard_ready(self, shard: int) -> None:
        self._places.after_login(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        logger.info("Shard %d is connected", shard)
        uptime, heartbeat = self._to.outages.uptime, self._to.heartbeat
        uptime.connect(shard, self.shard_count)
        uptime.listen(shard, Lifeline(self, shard).shows_life, on_return=heartbeat.wake)
        heartbeat.wake()

    async def on_shard_disconnect(self, shard: int) -> None:
        logger.info("Shard %d is disconnected", shard)
        self._to.outages.uptime.disconnect(shard)
        self._to.heartbeat.wake()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._places.change(Place(guild.id), is_open=True)
        self._places.after_return(guild)
        try:
            for listener in self._to.on_join:
                await listener(guild)
        finally:
            await self._to.retention.set_membership([guild.id], is_member=True)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._places.change(Place(guild.id), is_open=False)
        await self._to.retention.set_membership([guild.id], is_member=False)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self._places.change(Place(guild.id), is_open=False)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._places.after_return(guild)

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        state, thread = event.data["thread_metadata"], Place(event.guild_id, event.thread_id)
        await self._places.change(thread, is_open=not (state["archived"] or state.get("locked")))

    async def close(self) -> None:
        await self._tidying.stop()
        await self._places.job.stop()
        await super().close()

    async def _tidy(self) -> None:
        retention, guild_ids = self._to.retention, {guild.id for guild in self.guilds}
        await retention.take_stock(guild_ids, list(self.shards), self.shard_count)
        if 0 in self.shards:  # This is for the whole database, so one process does it.
            await retention.delete_old()
            await self._to.outages.forget_old()


async def wait_for_logins(client: discord.AutoShardedClient, needed: int) -> None:
    """Discord resets a bot's token when it runs out of logins, as in a crash loop it would."""
    limits = await client.fetch_session_start_limits()
    if limits.remaining < needed + SPARE_LOGINS * limits.total:
        seconds = limits.reset_after / 1000
        logger.warning(
            "Only %d of the day's %d logins are left, and Discord resets the token if they run "
            "out. Waiting %.0f s for more. Is something restarting the bot again and again?",
            *(limits.remaining, limits.total, seconds),
        )
        await asyncio.sleep(seconds)
