"""Those who have left a server are not listed in its open season."""

import asyncio

import discord
import pytest

from bot.features.ratings.roster import PER_SERVER
from tests.messages import text


def rank(world, people):
    """In this order."""
    for place, user_id in enumerate(people):
        row = (user_id, world.guild.id, 2000 - place)
        world.sql("INSERT INTO ratings VALUES (?, ?, 3, 25, 5, 3, ?, 3, 0, 0)", *row)


async def table(world, **options):
    return await world.ask(world.carol, "ttt leaderboard", **options)


async def test_a_leaver_loses_their_place_and_gets_it_back_on_returning(world):
    rank(world, [world.alice.id, world.bob.id])
    before = await table(world)
    world.guild.remove_member(world.alice)
    without = await table(world)
    assert ("🥇 alice" in before, "🥇 bob" in without, "alice" in without) == (True, True, False)
    world.guild.add_member(world.alice.user)
    assert await table(world) == before


async def test_any_number_of_leavers_is_passed_over(world):
    rank(world, [*range(1, 131), world.bob.id])
    assert "🥇 bob" in await table(world)


async def test_someone_who_leaves_as_the_season_closes_is_no_champion(world):
    rank(world, [world.alice.id, world.bob.id])
    asked = (await world.slash(world.admin, "ttt-admin season")).response
    world.guild.remove_member(world.alice)
    (champions,) = (await world.click(world.admin, asked, "Close the season")).followups
    assert "🥇 bob" in text(champions)
    world.guild.remove_member(world.bob)
    assert "🥇 bob" in await table(world, season=1)


@pytest.mark.one_database
async def test_a_silent_gateway_holds_up_no_answer_and_drops_nobody(world, monkeypatch):
    async def query(*_, **__):
        await asyncio.sleep(3.5)
        raise TimeoutError

    rank(world, [world.alice.id])
    monkeypatch.setattr(discord.Guild, "query_members", query)
    result = await world.carol.slash(world.channel, "ttt leaderboard")
    await world.pass_time(2.5)
    assert "🥇 alice" in text(result.response)


@pytest.mark.one_database
async def test_a_crowd_cannot_use_up_the_gateway(world, monkeypatch):
    asked = []

    async def query(*_, **__):
        asked.append(1)
        return []

    rank(world, [world.alice.id])
    monkeypatch.setattr(discord.Guild, "query_members", query)
    for _ in range(PER_SERVER + 2):
        assert "🥇 alice" in await table(world)
    assert len(asked) == PER_SERVER


@pytest.mark.one_database
async def test_nor_can_one_table_that_is_full_of_leavers(world, monkeypatch):
    monkeypatch.setattr("bot.features.ratings.seasons.MOST_LISTED", 1)
    rank(world, range(1, 2 * PER_SERVER))
    await table(world)
    assert world.sql("SELECT count(*) FROM leavers") == [(PER_SERVER,)]
