"""Who may do what, judged afresh for each interaction."""

import discord

from bot.chat.interactions.reply import Reply
from bot.domain.guild_settings import GuildSettings
from bot.errors import Refusal
from bot.services import Services
from bot.services.lobby import Request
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


async def request_to_play(reply: Reply, services: Services) -> Request:
    """Refuses anyone whom the server's settings keep out."""
    interaction = reply.interaction
    assert interaction.channel_id is not None
    server = await services.guilds.settings(reply.guild_id)
    if isinstance(interaction.user, discord.Member):
        _check_channel(interaction, interaction.user.guild, server)
        _check_roles(interaction.user, server)
    return Request(
        id=interaction.id,
        user_id=reply.user_id,
        guild_id=reply.guild_id,
        channel_id=interaction.channel_id,
        language=(interaction.guild_locale or interaction.locale).value,
        reachable=interaction.context.dm_channel or not _user_install_only(interaction),
        settings=server,
    )


def check_others_can_see(interaction: discord.Interaction) -> None:
    if interaction.context.dm_channel:
        raise Refusal("no_duels_in_dm")
    # Without this permission, Discord makes a user-installed app's messages private.
    hidden = interaction.guild_id and not interaction.permissions.use_external_apps
    if hidden and _user_install_only(interaction):
        raise Refusal("no_external_apps")


def _user_install_only(interaction: discord.Interaction) -> bool:
    return interaction.is_user_integration() and not interaction.is_guild_integration()


# A channel or role that has been deleted is passed over, or it could lock everyone out.


def _check_channel(
    interaction: discord.Interaction, guild: discord.Guild, server: GuildSettings
) -> None:
    allowed = [channel for channel in server.channels if guild.get_channel(channel)]
    here = {interaction.channel_id, getattr(interaction.channel, "parent_id", None)}
    if allowed and here.isdisjoint(allowed):
        raise Refusal("wrong_channel", channels=", ".join(f"<#{channel}>" for channel in allowed))


def _check_roles(member: discord.Member, server: GuildSettings) -> None:
    allowed = [role for role_id in server.roles if (role := member.guild.get_role(role_id))]
    if allowed and set(member.roles).isdisjoint(allowed):
        raise Refusal("wrong_role", roles=", ".join(role.mention for role in allowed))
