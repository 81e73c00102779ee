"""What the bot knows about the channels of the server in which someone asks."""

import discord

from bot.chat.reply import Reply
from bot.chat.writing import may_write


def is_in_sight(reply: Reply, channel_id: int) -> bool:
    """Whether they are known to be able to open a message there."""
    if channel_id == reply.channel_id:
        return True
    channel, member = _known(reply, channel_id), reply.interaction.user
    if channel is None or not isinstance(member, discord.Member):
        return False
    granted = channel.permissions_for(member)
    return granted.view_channel and granted.read_message_history


def bot_may_post_in(reply: Reply, channel_id: int) -> bool:
    if not ((channel := _known(reply, channel_id)) and channel.guild.me):
        return False
    return may_write(channel.permissions_for(channel.guild.me), channel)


def parent_of(reply: Reply, channel_id: int) -> int | None:
    is_here = channel_id == reply.channel_id
    channel = reply.interaction.channel if is_here else _known(reply, channel_id)
    return channel.parent_id if isinstance(channel, discord.Thread) else None


def _known(reply: Reply, channel_id: int) -> discord.abc.GuildChannel | discord.Thread | None:
    """Permissions do not show who is in a private thread, and nobody plays in a closed one."""
    guild = reply.interaction.client.get_guild(reply.guild_id)
    channel = guild.get_channel_or_thread(channel_id) if guild and not guild.unavailable else None
    if isinstance(channel, discord.Thread):
        is_open = not (channel.is_private() or channel.locked or channel.archived)
        return channel if is_open and channel.parent else None
    return channel
