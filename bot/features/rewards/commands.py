"""What the page of reward roles does, and what it and the status tell admins."""

from dataclasses import dataclass

import discord

from bot.chat.parts import View
from bot.chat.people import listed
from bot.chat.permissions import link_to_grant, names_of
from bot.chat.reply import Reply
from bot.errors import Refusal
from bot.features.rewards.roles import may_give
from bot.features.rewards.rules import Trouble
from bot.features.rewards.store import Awards, Rewards
from bot.features.rewards.views import Entry, number_of, page_view, status_line, why_unfit
from bot.games.names import Names
from bot.games.titles import Titles

NEEDED = discord.Permissions(manage_roles=True)


@dataclass(frozen=True)
class RewardsPage:
    _rewards: Rewards
    _awards: Awards
    _titles: Titles
    _names: Names

    async def open(self, reply: Reply, *_: int) -> View:
        guild = _guild_of(reply)
        await self._rewards.try_again(guild.id)
        return await self._page(reply, guild)

    async def choose(self, reply: Reply, number: int, *_: int) -> View:
        guild, t = _guild_of(reply), reply.t
        title = {number_of(each.key): each.key for each in self._titles.declared}.get(number)
        new = guild.get_role(int(reply.chosen or 0))
        if title is None or (reply.chosen and new is None):
            return await self._page(reply, guild, t("rewards.unchanged"))
        old = guild.get_role((await self._rewards.roles(guild.id)).get(title, 0))
        if reason := _why_not(reply, old, new):
            return await self._page(reply, guild, f"{reason} {t('rewards.unchanged')}")
        await self._rewards.choose(guild.id, title, new.id if new else None)
        return await self._page(reply, guild)

    async def in_status(self, reply: Reply) -> str | None:
        try:
            troubles = await self._troubles(reply, _guild_of(reply))
        except Refusal:
            return None
        return status_line(reply.t, troubles[0]) if troubles else None

    async def _page(self, reply: Reply, guild: discord.Guild, refusal: str | None = None) -> View:
        notes = [f"⛔ {refusal}"] if refusal else []
        notes += [f"⚠️ {trouble}" for trouble in await self._troubles(reply, guild)]
        named, entries = await self._rewards.roles(guild.id), []
        for key, holders in self._titles.declared:
            if key in named and not guild.get_role(named[key]):
                # Its menu is empty, so an admin could not clear it. They have now been told.
                await self._rewards.choose(guild.id, key, None)
                del named[key]
            entries.append(Entry(key, named.get(key), await holders(guild.id)))
        names = await self._names.of(guild.id, (who for each in entries for who in each.holders))
        return page_view(reply.t, entries, names, notes)

    async def _troubles(self, reply: Reply, guild: discord.Guild) -> list[str]:
        t, named = reply.t, await self._rewards.roles(guild.id)
        found: list[str | None] = []
        for key in (title.key for title in self._titles.declared if title.key in named):
            if role := guild.get_role(named[key]):
                found.append(why_unfit(t, role) or _why_out_of_reach(reply, role))
            else:
                found.append(t("rewards.deleted", title=t(f"title.{key}")))
        awards = await self._awards.of(guild.id)
        names = await self._names.of(guild.id, (award.user_id for award in awards))
        for award in awards:
            role = guild.get_role(award.role_id)
            if role and award.trouble == Trouble.LEFT and role.id in named.values():
                player = listed(t, award.user_id, names)
                found.append(t("rewards.left", player=player, role=role.mention))
            elif role and award.trouble == Trouble.REFUSED:
                found.append(t("rewards.refused", role=role.mention))
            elif role and award.given:  # It may be one that is no longer named.
                found.append(_why_out_of_reach(reply, role))
        return list(dict.fromkeys(filter(None, found)))


def _guild_of(reply: Reply) -> discord.Guild:
    guild = reply.interaction.client.get_guild(reply.guild_id)
    if guild is None or guild.unavailable:
        raise Refusal("servers_only")
    return guild


def _why_not(reply: Reply, old: discord.Role | None, new: discord.Role | None) -> str | None:
    """The bot gives the new role and takes the old, so the admin must be able to do both."""
    if new and (reason := why_unfit(reply.t, new)):
        return reason
    admin = reply.interaction.user
    for role in filter(None, (new, old)):
        if not (isinstance(admin, discord.Member) and may_give(admin, role)):
            return reply.t("rewards.not_yours", role=role.mention)
    return None


def _why_out_of_reach(reply: Reply, role: discord.Role) -> str | None:
    t, me = reply.t, role.guild.me
    if not me.guild_permissions.manage_roles:
        link = link_to_grant(reply.interaction, NEEDED)
        return t("permission.grant", names=names_of(t, NEEDED), link=link)
    return None if may_give(me, role) else t("rewards.too_high", role=role.mention)
