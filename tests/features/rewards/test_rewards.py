"""Roles follow titles. The titles here are the test's own, so that it can move them at will."""

import asyncio
from functools import partial

import discord
import pytest

from bot.clock import DAY, HOUR
from bot.features.rewards.delivery import RoleDelivery
from bot.features.rewards.rules import Award
from bot.features.rewards.store import Awards, Rewards
from bot.games.titles import Title, Titles
from tests.messages import text, walk
from tests.world import private

CHAMPION, LEADER = 0, 1
"""The places of their menus."""
ROLES = "/guilds/*/members/*/roles/*"


@pytest.fixture(autouse=True)
def held(monkeypatch):
    held = {"champion": set(), "leader": set()}

    async def holders(key, _):
        return held[key]

    titles = [Title(key, partial(holders, key)) for key in held]
    monkeypatch.setattr("bot.app.Titles", lambda _, listeners: Titles(titles, listeners))
    return held


class Club:
    """A server with an admin who may give the roles `gold` and `silver`."""

    def __init__(self, world, held):
        self.world, self.held, self.backend = world, held, world.env.backend
        may = discord.Permissions(manage_guild=True, manage_roles=True)
        self.boss = world.member("boss", roles=[world.guild.create_role("boss", permissions=may)])
        self.gold, self.silver = map(world.guild.create_role, ("gold", "silver"))
        roles = self.backend.get_guild(world.guild.id).roles.values()
        self.bots_role = next(role for role in roles if role.managed)

    async def page(self, who=None):
        screen = (await self.world.slash(who or self.boss, "ttt-admin schedule")).response
        await self.world.click(who or self.boss, screen, "Reward roles")
        return screen

    async def name(self, place, *role, who=None):
        page = await self.page(who)
        menus = [part["custom_id"] for part in walk(page) if part["type"] == 6]
        await (who or self.boss).select(page, list(role), custom_id=menus[place])
        return text(page)

    async def crown(self, **titles):
        self.held.update({key: {who.id for who in people} for key, people in titles.items()})
        app = self.world.app
        await self.world.as_bot(app.part(Titles).may_have_moved(app.db.write, self.world.guild.id))
        await self.world.wait(10)

    def wearing(self, role):
        members = self.backend.get_guild(self.world.guild.id).members
        return {user_id for user_id, member in members.items() if role.id in member.role_ids}

    async def edit(self, role, **changes):
        self.backend.edit_role(self.world.guild.id, role.id, changes)
        await self.world.env.settle()

    async def status(self):
        return await self.world.ask(self.boss, "ttt-admin status")

    def requests(self):
        return len([each for each in self.world.env.http_requests if "/members/" in each.path])


@pytest.fixture
def club(world, held):
    return Club(world, held)


async def test_roles_follow_the_titles_and_are_taken_only_from_whom_the_bot_gave_them(world, club):
    alice, bob, gold, silver = world.alice, world.bob, club.gold, club.silver
    veteran = world.member("veteran", roles=[gold])
    await club.crown(champion=[alice], leader=[alice, veteran])
    assert (club.requests(), world.sql("SELECT * FROM rewards")) == (0, [])
    await club.name(CHAMPION, gold)
    await club.name(LEADER, gold)
    assert club.wearing(gold) == {alice.id, veteran.id}
    asked = club.requests()
    await club.crown(champion=[bob], leader=[alice])  # She still has one title.
    assert (club.wearing(gold), club.requests()) == ({alice.id, bob.id, veteran.id}, asked + 2)
    await club.name(LEADER, silver)
    assert (club.wearing(gold), club.wearing(silver)) == ({bob.id, veteran.id}, {alice.id})

    club.held["leader"] = set()
    await world.erase(alice)
    assert club.wearing(silver) == set()

    world.guild.remove_member(bob)
    await world.wait(DAY + 10)
    assert f"<@{bob.id}> is not in this server" in await club.status()
    asked = club.requests()
    await club.crown(champion=[bob])
    assert club.requests() == asked
    world.guild.add_member(bob.user)
    await world.wait(DAY)
    assert (bob.id in club.wearing(gold), "⚠️" in await club.status()) == (True, False)

    for place in (CHAMPION, LEADER):
        await club.name(place)
    assert club.wearing(gold) == {veteran.id}
    assert world.sql("SELECT send_at FROM rewards") == [(None,)]


async def test_a_role_is_moved_through_failures_a_crash_and_a_second_process(world, club):
    alice, bob, gold, guild_id = world.alice, world.bob, club.gold, world.guild.id
    await club.name(CHAMPION, gold)
    world.env.inject_error("PUT", ROLES, status=503)
    await club.crown(champion=[alice])
    await world.pass_time(30)
    assert club.wearing(gold) == {alice.id}

    # The bot dies after Discord has given Bob the role, and comes back when Carol has the title.
    noted = world.app.part(Awards).note(guild_id, Award(gold.id, bob.id), 0, given=True)
    await world.as_bot(noted)
    club.backend.add_member_role(guild_id, bob.id, gold.id)
    club.held["champion"] = {world.carol.id}
    await world.restart(down_for=DAY)
    await world.pass_time(30)
    assert club.wearing(gold) == {world.carol.id}

    async def both():
        await world.app.part(Rewards).queue(guild_id)
        await asyncio.gather(*(world.app.part(RoleDelivery).deliver(guild_id) for _ in "ab"))

    club.held["champion"], asked = {alice.id}, club.requests()
    await world.as_bot(both())
    await world.wait(10)
    assert (club.wearing(gold), club.requests()) == ({alice.id}, asked + 4)

    # An erased ID does not wait long for Discord.
    world.env.inject_error("DELETE", ROLES, status=503, times=None)
    club.held["champion"] = set()
    with pytest.raises(AssertionError, match="erased_awards"):
        await world.erase(alice)
    await world.wait(HOUR)
    assert world.sql("SELECT * FROM erased_awards") == []


@pytest.mark.one_database
async def test_an_obstacle_is_told_to_admins_and_causes_no_run_of_requests(world, club):
    alice, bob, gold = world.alice, world.bob, club.gold
    await club.crown(champion=[alice])
    usual = club.bots_role.permissions
    await club.edit(club.bots_role, permissions=discord.Permissions(view_channel=True).value)
    assert "Manage Roles. [Grant them](https://discord.com/" in await club.name(CHAMPION, gold)
    assert ("Manage Roles" in await club.status(), club.requests()) == (True, 0)
    await club.edit(club.bots_role, permissions=usual)
    await world.wait(HOUR)
    assert club.wearing(gold) == {alice.id}

    await club.edit(gold, position=99)
    await club.crown(champion=[bob])
    assert ("until my own role is above it" in await club.status(), club.requests()) == (True, 2)
    await club.edit(gold, position=2)
    world.env.inject_error("PUT", ROLES, status=403, code=60003)
    await club.page()
    for _ in range(3):
        await club.crown(champion=[bob])
    assert (club.wearing(gold), club.requests()) == (set(), 6)
    assert "Discord would not let me" in await club.status()
    await club.page()
    assert club.wearing(gold) == {bob.id}

    await club.edit(gold, permissions=discord.Permissions(ban_members=True).value)
    await club.crown(champion=[bob, alice])
    assert (club.wearing(gold), "Ban Members" in await club.status()) == (set(), True)

    club.backend.delete_role(world.guild.id, gold.id)
    asked = club.requests()
    await club.crown(champion=[alice])
    assert "**Reigning champion** was deleted" in await club.status()
    assert "was deleted" in text(await club.page())
    assert ("⚠️" in await club.status(), club.requests()) == (False, asked)


@pytest.mark.one_database
async def test_a_role_that_is_unfit_or_not_the_admins_to_give_is_refused(world, club):
    guild = world.guild
    await club.crown(champion=[world.alice])

    def role(name, **permissions):
        return guild.create_role(name, permissions=discord.Permissions(**permissions))

    local = role("local")
    rules = {local: discord.PermissionOverwrite(manage_messages=True)}
    channel = guild.create_text_channel("ruled", overwrites=rules)
    for unfit, reason in [
        (role("mods", moderate_members=True), "won't give it: Timeout Members."),
        (role("all", administrator=True), "won't give it: Administrator."),
        (guild.create_role("newer", permissions=discord.Permissions(1 << 60)), "moderators'"),
        (local, f"won't give it: <#{channel.id}>."),
        (guild.default_role, "Discord decides who has @everyone"),
        (guild.create_role("boosters", managed=True), "Discord decides"),
        (guild.create_role("high", position=99), "could not give or take"),
    ]:
        page = await club.name(CHAMPION, unfit)
        assert (reason in page, "Nothing was changed" in page) == (True, True), page
    world.env.bot.application.owner = discord.Object(world.admin.id)  # An operator, too.
    assert "could not give" in await club.name(CHAMPION, club.gold, who=world.admin)
    assert (world.sql("SELECT * FROM reward_roles"), club.requests()) == ([], 0)

    harmless = role("fancy", attach_files=True, external_emojis=True)
    await club.name(CHAMPION, harmless)
    assert "could not give or take" in await club.name(CHAMPION, who=world.admin)
    assert club.wearing(harmless) == {world.alice.id}
    board = await world.start(world.bob)
    assert "Manage Server" in private(await world.press(world.bob, board, "ttt:1:rewards:0:0:0"))
