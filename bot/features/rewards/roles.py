"""Which roles are fit to be a reward, and who may give them. Nothing here makes a request."""

import discord

HARMLESS = discord.Permissions(
    view_channel=True,
    create_instant_invite=True,
    change_nickname=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    create_private_threads=True,
    embed_links=True,
    attach_files=True,
    add_reactions=True,
    external_emojis=True,
    external_stickers=True,
    read_message_history=True,
    send_tts_messages=True,
    send_voice_messages=True,
    send_polls=True,
    connect=True,
    speak=True,
    stream=True,
    use_soundboard=True,
    use_external_sounds=True,
    use_voice_activation=True,
    set_voice_channel_status=True,
    request_to_speak=True,
    use_application_commands=True,
    use_embedded_activities=True,
    use_external_apps=True,
)
"""Every other permission counts as a moderator's, and so will any that Discord adds."""


def is_automatic(role: discord.Role) -> bool:
    return role.is_default() or role.managed


def powers_of(role: discord.Role) -> discord.Permissions:
    """A new role may be a copy of @everyone, and what all members have anyway is no power."""
    usual = HARMLESS.value | role.guild.default_role.permissions.value
    return discord.Permissions(role.permissions.value & ~usual)


def channels_ruled_by(role: discord.Role) -> list[int]:
    """Those whose own settings give it a power."""
    return [
        channel.id
        for channel in role.guild.channels
        if not channel.overwrites_for(role).pair()[0].is_subset(HARMLESS)
    ]


def is_fit(role: discord.Role) -> bool:
    return not (is_automatic(role) or powers_of(role).value or channels_ruled_by(role))


def may_give(member: discord.Member, role: discord.Role) -> bool:
    """Discord's own rule, which is the same for taking it."""
    is_above = member.id == role.guild.owner_id or member.top_role > role
    return is_above and member.guild_permissions.manage_roles
