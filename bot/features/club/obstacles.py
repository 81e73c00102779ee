"""What stands in the way of a server's plan, and what an admin can do about it."""

from collections.abc import Iterator

import discord

from bot.chat.parts import lines
from bot.chat.permissions import TO_POST, lacking_in, link_to_grant, may_post, names_of
from bot.chat.reply import Reply
from bot.errors import Refusal
from bot.features.club.rules import Plan
from bot.games.occasion import Period

TO_LOOK_BACK = discord.Permissions(read_message_history=True)
"""After a crash, the bot looks for a post that it may have made already. A thread needs it too."""
FOR_A_THREAD = discord.Permissions(create_public_threads=True, send_messages_in_threads=True)


def guild_of(reply: Reply) -> discord.Guild | None:
    """None if it has only the commands. One that is loading would seem to have no channels."""
    guild = reply.interaction.client.get_guild(reply.guild_id)
    if guild and guild.unavailable:
        raise Refusal("restarting")
    return guild


def channel_of(guild: discord.Guild, channel_id: int) -> discord.TextChannel | None:
    """None if it is deleted, or of a kind that a schedule cannot use."""
    channel = guild.get_channel(channel_id)
    return channel if isinstance(channel, discord.TextChannel) else None


def can_post(guild: discord.Guild | None, plan: Plan) -> bool:
    channel = channel_of(guild, plan.channel_id) if guild else None
    return channel is not None and may_post(channel)


def obstacles(reply: Reply, plan: Plan, allowed: tuple[int, ...]) -> Iterator[str]:
    """`allowed` are the channels that games are limited to, if any."""
    t, guild = reply.t, guild_of(reply)
    wanted = TO_POST | TO_LOOK_BACK
    if Period.WEEKLY in plan.periods:
        wanted |= FOR_A_THREAD
    if guild is None:
        yield t("obstacle.no_member", link=link_to_grant(reply.interaction, wanted))
    elif not (channel := channel_of(guild, plan.channel_id)):
        yield t("obstacle.deleted")
    elif advice := lines(*_about_permissions(reply, channel, wanted)):
        yield advice
    if allowed and plan.channel_id not in allowed and can_post(guild, plan):
        yield t("obstacle.no_games", channel=f"<#{plan.channel_id}>")


def _about_permissions(
    reply: Reply, channel: discord.TextChannel, wanted: discord.Permissions
) -> Iterator[str]:
    t, (ungranted, denied) = reply.t, lacking_in(channel, wanted)
    lacks_any = bool((ungranted | denied).value)
    if not may_post(channel):
        yield t("obstacle.cannot_post", channel=channel.mention)
    elif lacks_any and wanted >= FOR_A_THREAD:
        yield t("obstacle.no_thread")
    elif lacks_any:
        yield t("obstacle.no_history")
    if ungranted.value:
        link = link_to_grant(reply.interaction, ungranted)
        yield t("permission.grant", names=names_of(t, ungranted), link=link)
    if denied.value:
        yield t("permission.denied", names=names_of(t, denied), channel=channel.mention)
