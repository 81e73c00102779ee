"""What Discord says about whoever is behind an interaction, and about where they are."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import discord

from bot.errors import Refusal
from bot.games.access import Request
from bot.games.game import NO_GUILD
from bot.games.guilds import Guilds


@dataclass(frozen=True)
class Caller:
    """Turns one interaction into plain facts."""

    _interaction: discord.Interaction
    _guilds: Guilds
    _operators: Collection[int]

    async def request(self) -> Request:
        interaction, guild_id = self._interaction, self._interaction.guild_id or NO_GUILD
        server = await self._guilds.settings(guild_id)
        if (server.channels or server.roles) and (guild := self._known_guild):
            # One that is known to be deleted is passed over, or it could lock everyone out.
            channels = tuple(filter(guild.get_channel, server.channels))
            roles = tuple(filter(guild.get_role, server.roles))
            server = replace(server, channels=channels, roles=roles)
        return Request(
            id=interaction.id,
            user_id=interaction.user.id,
            guild_id=guild_id,
            channel_id=interaction.channel_id or 0,
            language=server.language or (interaction.guild_locale or interaction.locale).value,
            editable=interaction.context.dm_channel or self._has_the_bot,
            settings=server,
            name=interaction.user.display_name,
            roles=roles_of(interaction.user),
            parent_id=getattr(interaction.channel, "parent_id", None),
        )

    @property
    def is_operator(self) -> bool:
        operators = set(self._operators)
        if application := self._interaction.client.application:
            operators.add(application.owner.id)
            operators.update(
                member.id
                for member in (application.team.members if application.team else [])
                if member.membership_state is discord.TeamMembershipState.accepted
                and member.role is not discord.TeamMemberRole.read_only
            )
        return self._interaction.user.id in operators

    @property
    def missing_permission(self) -> str | None:
        """What the bot would need in order to speak here unasked: "view", "send" or nothing."""
        granted = self._interaction.app_permissions
        if not (self._has_the_bot and granted.view_channel):
            return "view"
        in_thread = isinstance(self._interaction.channel, discord.Thread)
        may_send = granted.send_messages_in_threads if in_thread else granted.send_messages
        return None if may_send else "send"

    def check_admin(self) -> None:
        """A server can override a command's default permission, and DMs ignore it."""
        if self._interaction.guild_id is None or self._is_user_install:
            raise Refusal("servers_only")
        if not (self._interaction.permissions.manage_guild or self.is_operator):
            raise Refusal("not_admin")

    def check_others_can_see(self) -> None:
        if self._interaction.context.dm_channel:
            raise Refusal("no_duels_in_dm")
        # Without this permission, Discord makes a user-installed app's messages private.
        may_show = self._interaction.permissions.use_external_apps
        if self._interaction.guild_id and self._is_user_install and not may_show:
            raise Refusal("no_external_apps")

    async def is_in_sight_of(self, user_id: int) -> bool:
        """Whether this person is known to have access to the channel."""
        guild, channel = self._known_guild, self._interaction.channel
        # A thread may be private, which permissions do not show.
        if guild is None or not isinstance(channel, discord.abc.GuildChannel):
            return False
        try:
            return channel.permissions_for(await guild.fetch_member(user_id)).view_channel
        except discord.NotFound:
            return False

    @property
    def _joined_guild(self) -> discord.Guild | None:
        return self._interaction.client.get_guild(self._interaction.guild_id or NO_GUILD)

    @property
    def _known_guild(self) -> discord.Guild | None:
        """The server, if the bot has been sent its channels and roles."""
        return guild if (guild := self._joined_guild) and not guild.unavailable else None

    @property
    def _has_the_bot(self) -> bool:
        """An install without the `bot` scope has only the commands."""
        return self._joined_guild is not None and not self._is_user_install

    @property
    def _is_user_install(self) -> bool:
        if self._interaction.is_guild_integration():
            return False
        # `is_user_integration` is true only for the person who installed the app.
        return self._interaction.is_user_integration() or self._joined_guild is None


def roles_of(user: discord.abc.User) -> Collection[int]:
    # `Member.roles` is empty in a server that has the commands but not the bot. This is the list
    # that came with the interaction, which discord.py offers under no other name.
    return user._roles if isinstance(user, discord.Member) else ()
