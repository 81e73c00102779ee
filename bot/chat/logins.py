"""Keeping clear of the day's limit on logins."""

import asyncio
import logging

import discord

logger = logging.getLogger(__name__)

SPARE_LOGINS = 0.05
"""This share of the day's logins is left for more shards, and for reconnecting."""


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
