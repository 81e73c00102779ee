"""Who may do what, judged afresh for each interaction."""

from copy import copy
from types import SimpleNamespace
from typing import cast

import discord

from bot.chat.interactions.reply import Reply
from bot.domain.guild_settings import GuildSettings
from bot.domain.request import Request
from bot.errors import Refusal
from bot.services import Services
from bot.settings import Settings


def check_admin(interaction: discord.Interaction, settings: Settings) -> None:
    """A server can override a command's default permission, and DMs ignore it."""
    if interaction.guild_id is None or _user_install_only(interaction):
        raise Refusal("servers_only")
    if not (interaction.permissions.manage_guild or is_operator(interaction, settings)):
        raise Refusal("not_admin")


def is_operator(interaction: discord.Interaction, settings: Settings) -> bool:
    operators = set(settings.operators)
    if application := interaction.client.application:
        operators.add(application.owner.id)
        operators.update(
            member.id
            for member in (application.team.members if application.team else [])
            if member.membership_state is discord.TeamMembershipState.accepted
            and member.role is not discord.TeamMemberRole.read_only
        )
    return interaction.user.id in operators


async def request_to_play(reply: Reply, services: Services, *, anywhere: bool = False) -> Request:
    """Refuses anyone whom the server's settings or its admins keep out."""
    interaction, request = reply.interaction, await request_of(reply, services)
    if interaction.guild_id:
        if not anywhere:
            check_channel(interaction, request.settings)
        if roles := _missing_roles(interaction, interaction.user, request.settings):
            raise Refusal("wrong_role", roles=roles)
        if (await services.moderation.sanctions(reply.guild_id, reply.user_id)).barred:
            raise Refusal("barred")
    return request


async def request_of(reply: Reply, services: Services) -> Request:
    interaction = reply.interaction
    server = await services.guilds.settings(reply.guild_id)
    return Request(
        id=interaction.id,
        user_id=reply.user_id,
        guild_id=reply.guild_id,
        channel_id=reply.channel_id,
        language=server.language or (interaction.guild_locale or interaction.locale).value,
        reachable=interaction.context.dm_channel or _is_member(interaction),
        settings=server,
        name=interaction.user.display_name,
    )


def missing_permission(interaction: discord.Interaction) -> str | None:
    """What the bot would need in order to speak here unasked: "view", "send" or nothing."""
    granted = interaction.app_permissions
    if not (_is_member(interaction) and granted.view_channel):
        return "view"
    in_thread = isinstance(interaction.channel, discord.Thread)
    return (
        None
        if (granted.send_messages_in_threads if in_thread else granted.send_messages)
        else "send"
    )


def check_others_can_see(interaction: discord.Interaction) -> None:
    if interaction.context.dm_channel:
        raise Refusal("no_duels_in_dm")
    # Without this permission, Discord makes a user-installed app's messages private.
    hidden = interaction.guild_id and not interaction.permissions.use_external_apps
    if hidden and _user_install_only(interaction):
        raise Refusal("no_external_apps")


def check_guest(
    interaction: discord.Interaction, guest: discord.abc.User, server: GuildSettings
) -> None:
    if roles := _missing_roles(interaction, guest, server):
        raise Refusal("guest_lacks_role", roles=roles)


async def can_see_here(interaction: discord.Interaction, user_id: int) -> bool:
    """Whether this person is known to have access to the interaction's channel."""
    guild, channel = _known_guild(interaction), interaction.channel
    # A thread may be private, which permissions do not show.
    if guild is None or not isinstance(channel, discord.abc.GuildChannel):
        return False
    try:
        return channel.permissions_for(await guild.fetch_member(user_id)).view_channel
    except discord.NotFound:
        return False


def _is_member(interaction: discord.Interaction) -> bool:
    """Whether the bot is in this server. An install without the `bot` scope has only commands."""
    joined = interaction.client.get_guild(interaction.guild_id or 0) is not None
    return joined and not _user_install_only(interaction)


def _user_install_only(interaction: discord.Interaction) -> bool:
    if interaction.is_guild_integration():
        return False
    # `is_user_integration` is true only for the person who installed the app.
    joined = interaction.client.get_guild(interaction.guild_id or 0) is not None
    return interaction.is_user_integration() or not joined


def _known_guild(interaction: discord.Interaction) -> discord.Guild | None:
    """The server, if the bot has been sent its channels and roles."""
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    return None if guild is None or guild.unavailable else guild


# A channel or role that is known to be deleted is passed over, or it could lock everyone out.


def check_channel(interaction: discord.Interaction, server: GuildSettings) -> None:
    guild = _known_guild(interaction)
    allowed = [channel for channel in server.channels if not guild or guild.get_channel(channel)]
    here = {interaction.channel_id, getattr(interaction.channel, "parent_id", None)}
    if allowed and here.isdisjoint(allowed):
        raise Refusal("wrong_channel", channels=", ".join(f"<#{channel}>" for channel in allowed))


def _missing_roles(
    interaction: discord.Interaction, person: discord.abc.User, server: GuildSettings
) -> str | None:
    """The roles of which this person would need one, or None if they may play."""
    guild = _known_guild(interaction)
    allowed = [role for role in server.roles if not guild or guild.get_role(role)]
    if not allowed or interaction.guild_id in allowed:  # The @everyone role has the server's ID.
        return None
    if isinstance(person, discord.Member) and any(_has_role(person, role) for role in allowed):
        return None
    return ", ".join(f"<@&{role}>" for role in allowed)


def _has_role(member: discord.Member, role_id: int) -> bool:
    """The interaction lists the member's roles, but discord.py shows only those that it has cached.

    So ask a copy of the member, in a stand-in for the server that knows every role.
    """
    asked = copy(member)
    asked.guild = cast(discord.Guild, SimpleNamespace(get_role=discord.Object))
    return asked.get_role(role_id) is not None
