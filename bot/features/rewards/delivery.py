"""Bringing a server's roles into line with its titles, one member at a time."""

from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.chat.failures import will_pass
from bot.chat.sender import Messenger
from bot.clock import HOUR, Clock
from bot.features.rewards.roles import is_fit, may_give
from bot.features.rewards.rules import CHECK_EVERY, Award, Trouble, agenda
from bot.features.rewards.store import Awards, Rewards
from bot.games.titles import Titles

OBSTACLE_LASTS = HOUR // 2
"""While the bot may not move a role, it looks this often. Looking takes no request."""


@dataclass(frozen=True)
class RoleDelivery:
    """Each request is noted before it is made, and making it twice does no harm.

    Each is followed by a fresh look, which undoes it if the title has moved on meanwhile.
    """

    _rewards: Rewards
    _awards: Awards
    _titles: Titles
    _messenger: Messenger
    _clock: Clock

    async def deliver(self, guild_id: int) -> None:
        if (revision := await self._rewards.claim(guild_id)) is None:
            return
        guild = self._messenger.client.get_guild(guild_id)
        if guild is None or guild.unavailable:  # Most often it is only loading.
            if await self._rewards.was_removed_from(guild_id):
                await self._rewards.put_off(guild_id, revision, self._tomorrow)
            return
        for award in await self._awards.of_the_erased(guild_id):
            await self._take_from_the_erased(guild, award)
            await self._rewards.queue(guild_id)
            return
        earned, now, later = await self._earned(guild), self._clock.now(), []
        for award in agenda(await self._awards.of(guild_id), earned):
            role = guild.get_role(award.role_id)
            if role is None or not (award.given or award.key in earned):
                await self._awards.forget(guild_id, award)
            elif not may_give(guild.me, role):
                later.append(now + OBSTACLE_LASTS)
            elif award.check_at > now:
                later.append(award.check_at)
            else:
                await (self._give if award.key in earned else self._take)(role, award)
                await self._rewards.queue(guild_id)
                return
        if await self._rewards.roles(guild_id):  # One that is unfit may be mended.
            later.append(self._tomorrow)
        await self._rewards.put_off(guild_id, revision, min(later, default=None))

    async def _earned(self, guild: discord.Guild) -> set[tuple[int, int]]:
        """Roles and members. A role that has become unfit is earned by nobody, so it is taken."""
        named = await self._rewards.roles(guild.id)
        return {
            (role.id, user_id)
            for title in self._titles.declared
            if (role := guild.get_role(named.get(title.key, 0))) and is_fit(role)
            for user_id in await title.holders(guild.id)
        }

    async def _give(self, role: discord.Role, award: Award) -> None:
        guild_id, given = role.guild.id, None
        try:
            member = await role.guild.fetch_member(award.user_id)
            if not member.get_role(role.id):
                await self._awards.note(guild_id, award, check_at=0, given=True)
                given = False
                await member.add_roles(role)
                given = True
        except discord.NotFound:  # Whoever leaves loses every role.
            await self._awards.note(guild_id, award, self._tomorrow, Trouble.LEFT, given=False)
        except discord.HTTPException as error:
            await self._note_refusal(error, guild_id, award, given)
            raise
        else:
            await self._awards.note(guild_id, award, self._tomorrow, given=given)

    async def _take(self, role: discord.Role, award: Award) -> None:
        await self._awards.note(role.guild.id, award, check_at=0)
        try:
            await _remove(role, award.user_id)
        except discord.HTTPException as error:
            await self._note_refusal(error, role.guild.id, award)
            raise
        await self._awards.forget(role.guild.id, award)

    async def _take_from_the_erased(self, guild: discord.Guild, award: Award) -> None:
        """Their ID cannot wait for an admin, so if the bot may not take the role, they keep it."""
        role = guild.get_role(award.role_id)
        try:
            if role and may_give(guild.me, role):
                await _remove(role, award.user_id)
        except discord.HTTPException as error:
            if not will_pass(error):
                await self._awards.forget_erased(guild.id, award)
            raise
        await self._awards.forget_erased(guild.id, award)

    async def _note_refusal(
        self, error: discord.HTTPException, guild_id: int, award: Award, given: bool | None = None
    ) -> None:
        """The error is still to be raised, since the outbox counts refusals."""
        if not will_pass(error):
            await self._awards.note(guild_id, award, self._tomorrow, Trouble.REFUSED, given=given)

    @property
    def _tomorrow(self) -> int:
        return self._clock.now() + CHECK_EVERY


async def _remove(role: discord.Role, user_id: int) -> None:
    with suppress(discord.NotFound):
        await (await role.guild.fetch_member(user_id)).remove_roles(role)
