"""A gateway that stays open and delivers nothing."""

from contextlib import contextmanager
from unittest.mock import patch

import discord
import pytest
from simcord.gateway import FakeWebSocket

from bot.clock import DAY
from tests.messages import position, text
from tests.world import as_user_install


@contextmanager
def silence():
    """simcord would wait out each timeout in real time, so this skips to it."""
    with patch.object(discord.Guild, "query_members", side_effect=TimeoutError):
        yield


def time_left(world):
    return [due_at - world.now() for (due_at,) in world.sql("SELECT due_at FROM games ORDER BY id")]


async def test_a_silence_over_a_deadline_costs_nothing_and_the_clock_then_runs_on(world):
    await world.configure(move_time=15)
    board = await world.duel_under_way()
    with silence():
        await world.pass_time(55)
    assert world.endings() == [None]
    await world.pass_time(10)
    assert time_left(world) == [10]
    await world.click(world.alice, board, 8)
    assert position(board) == "O...X...X"
    await world.pass_time(50)  # After a long outage, the next clock first waits out any late edit.
    assert world.losers() == [world.bob.id]


async def test_every_kind_of_deadline_gets_the_silent_time_back(world):
    await world.start(opponent=world.bob)
    await world.start()
    with world.rewriting(as_user_install):
        await world.duel_under_way(world.carol, world.admin)
    await world.slash(world.admin, "ttt-admin tournament")
    everything = "SELECT due_at FROM games UNION ALL SELECT due_at FROM tournaments"
    before = world.sql(everything)
    with silence():
        await world.wait(2 * DAY)
    await world.wait(10)
    assert world.endings() == [None] * 3
    assert sorted(world.sql(everything)) == sorted((at + 2 * DAY + 10,) for (at,) in before)


async def test_a_restart_in_a_silence_gives_all_of_it_back(world):
    await world.duel_under_way()
    with silence():
        await world.pass_time(100)
    await world.restart(down_for=5)
    assert time_left(world) == [180]


async def test_many_deadlines_share_one_question(world):
    for guest in (world.bob, world.carol, world.admin):
        await world.start(guest, world.thread(), open=True)
    real = discord.Guild.query_members
    with patch.object(discord.Guild, "query_members", autospec=True, side_effect=real) as query:
        await world.wait(601)
    assert (world.endings(), query.call_count) == (["expired"] * 3, 1)


@pytest.mark.parametrize("sign", ["acknowledgement", "click"])
async def test_a_shard_with_no_server_waits_for_a_sign_of_life(world, monkeypatch, sign):
    await world.configure(move_time=15)
    with world.rewriting(as_user_install):
        board = await world.duel_under_way()
    monkeypatch.setattr(discord.Guild, "shard_id", 1)
    monkeypatch.setattr(discord.AutoShardedClient, "get_guild", lambda *_: None)
    monkeypatch.setattr(FakeWebSocket, "latency", 0.1)
    await world.pass_time(40)
    assert world.endings() == [None]
    if sign == "click":
        await world.click(world.alice, board, 8)
        assert "ran out of time" in text(board)
    else:
        monkeypatch.setattr(FakeWebSocket, "latency", 0.2)
        await world.pass_time(10)
    assert world.endings() == ["timeout"]


async def test_a_shard_with_no_server_gets_the_time_back_if_no_sign_comes(world, monkeypatch):
    await world.duel_under_way()
    monkeypatch.setattr(discord.Guild, "shard_id", 1)
    monkeypatch.setattr(discord.AutoShardedClient, "get_guild", lambda *_: None)
    monkeypatch.setattr(FakeWebSocket, "latency", 0.1)
    await world.pass_time(200)
    monkeypatch.setattr(FakeWebSocket, "latency", 0.2)
    await world.pass_time(10)
    assert time_left(world) == [170]
