"""Whether a member may write in a channel. A button works even in one that they can only read."""

import discord

from bot.errors import Refusal


def may_write(granted: discord.Permissions, channel: object) -> bool:
    in_thread = isinstance(channel, discord.Thread)
    return granted.send_messages_in_threads if in_thread else granted.send_messages


def check_may_write(interaction: discord.Interaction, command: str) -> None:
    """Before a button posts in public for them. `command` leads to the same in another channel."""
    if interaction.guild_id and not may_write(interaction.permissions, interaction.channel):
        raise Refusal("cannot_write", command=f"`/{command}`")
