"""Naming the permissions that the bot lacks, and the link with which an admin grants them."""

import discord

from bot.i18n import Texts

USUAL = discord.Permissions(view_channel=True)
"""Answering needs none. Seeing the channel lets the bot redraw a board between clicks."""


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
