"""What the bot may do in a channel, and how an admin grants what it lacks."""

from typing import NamedTuple

import discord

from bot.i18n import Texts

USUAL = discord.Permissions(view_channel=True)
"""Answering needs none. Seeing the channel lets the bot redraw a board between clicks."""
TO_POST = discord.Permissions(view_channel=True, send_messages=True)


class Lacking(NamedTuple):
    ungranted: discord.Permissions
    """Its roles do not have these, so a link can grant them."""
    denied: discord.Permissions
    """The channel's overwrites take these away, whatever its roles have."""


def may_post(channel: discord.TextChannel) -> bool:
    return channel.permissions_for(channel.guild.me) >= TO_POST


def open_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """One that the bot may post in: the system channel, or else the first that everyone sees."""
    public = [c for c in guild.text_channels if c.permissions_for(guild.default_role).view_channel]
    return next((c for c in (guild.system_channel, *public) if c and may_post(c)), None)


def lacking_in(channel: discord.TextChannel, wanted: discord.Permissions) -> Lacking:
    """`permissions_for` gives no cause, and without View Channel it reports all as missing."""
    me, allowed, denied = channel.guild.me, discord.Permissions(), discord.Permissions()
    everyone, *roles = me.roles
    for layer in () if me.guild_permissions.administrator else ([everyone], roles, [me]):
        pairs = [channel.overwrites_for(each).pair() for each in layer]
        for _, deny in pairs:
            allowed, denied = allowed & ~deny, denied | deny
        for allow, _ in pairs:  # Within a layer, allowing wins.
            allowed, denied = allowed | allow, denied & ~allow
    return Lacking(wanted & ~(me.guild_permissions | allowed | denied), wanted & denied)


def names_of(t: Texts, permissions: discord.Permissions) -> str:
    """As Discord's settings show them. Each needs a text under `permission`."""
    return ", ".join(t(f"permission.{name}") for name, is_set in permissions if is_set)


def link_to_grant(interaction: discord.Interaction, wanted: discord.Permissions) -> str:
    """It replaces the permissions of the bot's own role, so it asks for those again.

    In a server that has only the commands, it adds the bot.
    """
    assert interaction.guild_id is not None
    guild = interaction.client.get_guild(interaction.guild_id)
    own_role = guild.self_role if guild else None
    return discord.utils.oauth_url(
        interaction.application_id,
        permissions=USUAL | wanted | (own_role.permissions if own_role else USUAL),
        guild=discord.Object(interaction.guild_id),
        disable_guild_select=True,
    )
