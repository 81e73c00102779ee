"""Running the bot as a process: logging in, and stopping on a signal."""

from collections.abc import Awaitable, Callable

import discord

from bot.chat.client import TicTacToeBot
from bot.chat.interactions.reply import UNREACHABLE
from bot.errors import SetupError
from bot.services import Services
from bot.settings import Settings


async def serve(
    settings: Settings,
    token: str,
    prepare: Callable[[Services], Awaitable[None]],
    announce: Callable[[str], None],
) -> None:
    """Run until cancelled. `prepare` comes before any word with Discord."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with TicTacToeBot(settings) as bot:
        await prepare(bot.services)
        try:
            await bot.login(token)
            announce(f"Logged in as {bot.user}. Invite it with: {bot.invite_link}")
            await bot.connect()
        except discord.LoginFailure:
            raise SetupError(
                "Discord rejected DISCORD_TOKEN. Reset the token on the Bot page of the "
                "developer portal, and put the new one in .env."
            ) from None
        except discord.ConnectionClosed as error:
            raise SetupError(
                f"Discord closed the connection for good (code {error.code}). "
                "Check DISCORD_TOKEN, and leave TTT_SHARDS empty."
            ) from None
        except UNREACHABLE as error:
            raise SetupError(
                f"Cannot reach Discord ({error}). Check the network, then start again."
            ) from None
