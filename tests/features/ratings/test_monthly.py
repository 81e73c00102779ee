"""The season that closes by itself, and the title of its leader."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import discord
import pytest

from bot.features.ratings.closing import Closing
from bot.features.ratings.leaders import Leaders
from bot.features.ratings.roster import UNATTENDED_PER_SHARD
from bot.games.guilds import GuildSettings
from bot.games.names import Names
from bot.games.occasion import Occasion, Period
from bot.i18n import texts_for
from engine.variants import DEFAULT_VARIANT
from tests.features.ratings.test_leavers import rank
from tests.messages import text

TOKYO = ZoneInfo("Asia/Tokyo")


async def run(world, at):
    """Gives the text of the announcement."""
    occasion = Occasion(
        world.guild.id, world.channel.id, at, UTC, "en", GuildSettings(), DEFAULT_VARIANT
    )
    announcement = await world.as_bot(world.app.part(Closing).on_schedule(occasion))
    return announcement and text(announcement.view.to_components())


def closed(world):
    return len(world.sql("SELECT * FROM seasons"))


async def close_by_hand(world):
    asked = (await world.slash(world.admin, "ttt-admin season")).response
    await world.click(world.admin, asked, "Close the season")


async def test_a_season_closes_at_local_midnight_once_and_only_if_something_was_rated(world):
    february, march = (int(datetime(2026, m, 1, tzinfo=TOKYO).timestamp()) for m in (2, 3))
    await world.schedule(Period.MONTHLY, zone=TOKYO)
    await world.wait_until(february + 20)
    assert world.channel.last_message is None
    rank(world, [world.carol.id, world.alice.id, world.bob.id])
    assert (await run(world, february), closed(world)) == (None, 0)

    world.guild.remove_member(world.carol)
    await world.as_bot(world.app.part(Names).choose(world.bob.id, named=False))
    await world.wait_until(march - 20)
    assert closed(world) == 0
    await world.wait(40)
    posted = text(world.newest_message())
    assert all(part in posted for part in ("Season 1 champions", "🥇 alice", "🥈 someone"))
    assert not any(part in posted for part in ("carol", "bob", "<@"))
    assert world.pinged() == []

    def news():
        return world.as_bot(world.app.part(Closing).news(texts_for("en"), world.guild.id))

    assert "Season 1 is closed" in (await news()).text
    await world.beat(world.alice, world.bob)
    assert (await run(world, march), closed(world)) == (posted, 1)
    await world.wait(2 * 24 * 3600)
    assert await news() is None

    overdue = world.now() - 60
    await close_by_hand(world)
    await world.beat(world.alice, world.bob)
    assert (await run(world, overdue), closed(world)) == (None, 2)


@pytest.mark.one_database
async def test_closing_seasons_leaves_the_gateway_to_those_who_are_waiting(world, monkeypatch):
    asked = []

    async def query(_, user_ids, **__):
        asked.extend({world.alice.id}.intersection(user_ids))  # The lifeline asks too.
        return []

    monkeypatch.setattr(discord.Guild, "query_members", query)
    monkeypatch.setattr("bot.features.ratings.roster.PER_SERVER", 1000)  # It stands for many.
    await world.restart()
    for number in range(1, 2 * UNATTENDED_PER_SHARD):
        rank(world, [world.alice.id])
        assert f"Season {number} champions" in await run(world, world.now() + number)
    assert (len(asked), world.requests("GET", "/users/1")) == (UNATTENDED_PER_SHARD, [])
    rank(world, [world.alice.id])
    await world.ask(world.bob, "ttt leaderboard")
    assert len(asked) == UNATTENDED_PER_SHARD + 1


async def test_the_title_follows_the_table_and_each_move_of_it_is_reported(world):
    alice, bob, carol, reported = world.alice, world.bob, world.carol, []

    async def listen(_, guild_id):
        reported.append(guild_id)

    async def moved_to():
        assert set(reported) == {world.guild.id}
        reported.clear()
        return await world.app.part(Leaders).holders(world.guild.id)

    world.app.declared.on_titles.append(listen)
    await world.beat(alice, bob)
    assert await moved_to() == set()
    for loser in (carol, world.admin):
        await world.beat(alice, loser)
    for place, who in enumerate((bob, carol, world.admin)):
        row = (who.id, world.guild.id, 1500 - place)
        world.sql("INSERT INTO ratings VALUES (?, ?, 5, 25, 5, 3, ?, 3, 0, 0)", *row)
    assert await moved_to() == {alice.id, bob.id}
    assert "🥇 Leading now: 5×5" in await world.ask(bob, "ttt stats")

    world.guild.remove_member(bob)
    await world.ask(alice, "ttt leaderboard", board="5x5")
    assert await moved_to() == {alice.id, carol.id}
    await close_by_hand(world)
    await world.beat(world.admin, alice)
    assert await moved_to() == {alice.id, carol.id}
    assert "🥇 Seasons won: 1\n" in await world.ask(alice, "ttt stats", member=carol) + "\n"
    assert "🥇" not in await world.ask(world.admin, "ttt stats")

    await world.act_on(carol, "Take off the rankings")
    assert await moved_to() == {alice.id}
    await world.act_on(carol, "Take off")
    assert await moved_to() == {alice.id, world.admin.id}
    await world.erase(alice)
    assert await moved_to() == {world.admin.id}
    rank(world, [dave := world.member("dave").id])
    world.sql("DELETE FROM ratings WHERE user_id != ?", dave)
    assert await world.app.part(Leaders).holders(world.guild.id) == {dave}
