import asyncio
import re
import time
from datetime import timedelta

import discord
import pytest

from bot.clock import DAY
from bot.games.outbox import Outbox
from tests.messages import button_id, free_cells, labels, position, text
from tests.world import as_user_install, open_world


def shown_deadline(world, message):
    return int(re.search(r"<t:(\d+):R>", text(message))[1]) - int(world.env.now().timestamp())


async def test_stalling_is_a_visible_deadline_and_then_a_loss(world):
    board = await world.duel_under_way()
    await world.wait(100)
    await world.click(world.alice, board, 8)
    assert shown_deadline(world, board) == 180
    await world.wait(170)
    assert free_cells(board)
    await world.wait(11)
    assert f"{world.bob.mention} ran out of time" in text(board)
    assert position(board) == "O...X...X"
    assert world.sql("SELECT user_id FROM tallies WHERE losses > 0") == [(world.bob.id,)]


async def test_an_ignored_invitation_and_an_idle_game_close_with_no_result(world):
    invitation, board = await world.start(opponent=world.bob), await world.start()
    await world.wait(601)
    assert "expired" in text(invitation)
    await world.wait(DAY - 700)
    await world.click(world.alice, board, 0)  # Long after the last token ran out.
    await world.wait(DAY)
    assert "long pause" in text(board)
    assert (position(board).count("."), world.sql("SELECT * FROM tallies")) == (7, [])


async def test_a_click_as_the_clock_runs_out_gives_one_result(world):
    board = await world.duel_under_way()
    await world.wait(179)
    async with world.together():
        results = [await world.alice.click(board, custom_id=button_id(board, i)) for i in (1, 2)]
        world.env.backend.advance_clock(1)
    await world.wait(11)
    assert all(result.acknowledged for result in results)
    assert "ran out of time" in text(board)
    assert world.sql("SELECT sum(wins), sum(losses) FROM tallies") == [(1, 1)]


async def test_downtime_forfeits_nobody(world):
    board, invitation = await world.duel_under_way(), await world.start(open=True)
    await world.wait(100)
    await world.restart(down_for=3 * DAY)
    assert (shown_deadline(world, board), shown_deadline(world, invitation)) == (80, 500)
    await world.wait(81)
    assert "ran out of time" in text(board)


async def test_a_lost_gateway_forfeits_nobody(world):
    board = await world.duel_under_way()
    await world.env.bot.on_shard_disconnect(0)
    await world.wait(3600)
    await world.env.bot.on_shard_resumed(0)
    await world.click(world.alice, board, 8)
    assert position(board) == "O...X...X"


async def test_a_machine_that_slept_forfeits_nobody(world, monkeypatch):
    board = await world.duel_under_way()
    woke = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: woke)
    await world.wait(3600)
    await world.click(world.alice, board, 8)
    assert position(board) == "O...X...X"


@pytest.mark.parametrize(("status", "code"), [(403, 50001), (404, 10003)])
async def test_lost_access_locks_nobody_out_and_is_not_retried(world, status, code):
    await world.configure(open_games=1)
    await world.duel_under_way()
    world.env.inject_error("PATCH", "/channels/*", status=status, code=code, times=None)
    await world.wait(181)
    requests = len(world.env.http_requests)
    await world.wait(300)
    assert len(world.env.http_requests) == requests
    assert free_cells(await world.start())


async def test_a_redraw_that_fails_for_now_is_tried_again(world):
    invitation = await world.start(open=True)
    world.env.inject_error("PATCH", "/channels/*", status=400, code=30046)
    await world.wait(601)
    assert "Join" in labels(invitation)
    await world.wait(61)
    assert "expired" in text(invitation)


async def test_a_user_install_plays_and_expires_on_the_next_click(world):
    with world.rewriting(as_user_install):
        board = await world.duel_under_way(clock=3600)
        requests = len(world.env.http_requests)
        await world.wait(3601)
        assert len(world.env.http_requests) == requests
        await world.click(world.alice, board, 8)
    assert "ran out of time" in text(board)


async def test_a_user_install_that_is_forced_private_refuses_duels(world):
    def forced_private(payload):
        as_user_install(payload)
        payload["member"]["permissions"] = "0"

    with world.rewriting(forced_private):
        assert "nobody could accept" in await world.ask(world.alice, "tictactoe", open=True)


async def test_the_commands_are_offered_everywhere_but_the_admin_ones(world):
    offered = {
        command["name"]: (command["integration_types"], command["contexts"])
        for command in world.env.backend.commands[None].values()
    }
    everywhere = ([0, 1], [0, 1, 2])
    assert offered == {"tictactoe": everywhere, "ttt": everywhere, "ttt-admin": ([0], [0])}


@pytest.mark.parametrize("moves", [0, 1])
async def test_a_late_acceptance_pings_the_host_and_silence_then_costs_nobody(world, moves):
    board = await world.start(opponent=world.bob)
    await world.wait(590)
    await world.click(world.bob, board, "Accept")
    assert world.pinged() == [world.bob.id, world.alice.id]
    if moves:
        await world.click(world.alice, board, 4)
    await world.wait(181)
    assert "before both had moved" in text(board)
    assert world.sql("SELECT * FROM tallies") == world.sql("SELECT * FROM ratings") == []


async def test_a_ping_that_fails_is_queued_and_sent_once(world):
    board = await world.start(open=True)
    world.env.inject_error("POST", "/webhooks/*", status=503)
    world.env.inject_error("POST", "/channels/*", status=503)
    await world.click(world.bob, board, "Join")
    await world.pass_time(60)
    assert f"{world.alice.mention}, [your duel]" in text(world.newest_message())
    assert len(world.requests("POST")) == 2


async def test_a_clock_starts_only_once_its_turn_is_shown(world):
    board = await world.duel_under_way()
    for method in ("POST", "PATCH"):
        world.env.inject_error(method, "/*", status=503, times=None)
    await world.alice.click(board, custom_id=button_id(board, 8))
    await world.pass_time(400)
    assert (position(board), world.endings()) == ("O...X....", [None])
    world.env.backend.faults.clear()
    await world.pass_time(20)
    assert position(board) == "O...X...X"
    assert 160 <= shown_deadline(world, board) <= 180
    await world.pass_time(shown_deadline(world, board) - 1)
    assert world.endings() == [None]
    await world.pass_time(2)
    assert world.losers() == [world.bob.id]


async def test_downtime_belongs_to_its_shard(tmp_path):
    async with open_world(tmp_path, shards=2) as world:
        here = (world.guild.id >> 22) % 2
        other = world.env.create_guild("other", shard_id=1 - here)
        there, (dave, erin) = (
            other.create_text_channel("c"),
            (world.member(name, guild=other) for name in ("dave", "erin")),
        )
        cut_off = await world.duel_under_way()
        running = await world.duel_under_way(dave, erin, where=there)
        await world.env.bot.on_shard_disconnect(here)
        await world.pass_time(200)
        assert ("ran out of time" in text(running), world.losers()) == (True, [dave.id])
        await world.restart(down_for=50, shards=1)
        assert shown_deadline(world, cut_off) == 180


@pytest.mark.parametrize("step", [-3600, 3600])
async def test_a_step_of_the_machines_clock_changes_no_interval(world, monkeypatch, step):
    await world.restart(commands_per_minute=30)
    board = await world.duel_under_way()
    clock = world.env.backend.clock
    monkeypatch.setattr(clock, "_epoch", clock._epoch + timedelta(seconds=step))
    await world.pass_time(100)
    assert "Tic-tac-toe" in await world.ask(world.alice, "ttt help")
    await world.click(world.alice, board, 8)
    assert shown_deadline(world, board) == 180
    await world.restart(down_for=5)
    assert shown_deadline(world, board) == 180
    await world.pass_time(179)
    assert world.endings() == [None]
    await world.pass_time(2)
    assert world.losers() == [world.bob.id]


async def test_the_other_player_of_a_user_install_starts_a_rematch_that_is_no_more_reachable(world):
    def installed_by_alice(payload):
        as_user_install(payload)
        payload["authorizing_integration_owners"] = {"1": str(world.alice.id)}

    with world.rewriting(installed_by_alice):
        board = await world.duel()
        await world.resign(world.bob, board)
        for who in (world.alice, world.bob):
            await world.click(who, board, "Rematch")
    assert world.sql("SELECT editable FROM games") == [(0,), (0,)]


async def test_no_clock_starts_while_an_edit_of_an_earlier_turn_is_under_way(world, monkeypatch):
    board = await world.duel_under_way()
    edit, during = discord.PartialMessage.edit, []

    async def slow_edit(message, **changes):
        if not during:
            during.append("started")
            await asyncio.sleep(1)
            during.append((position(board), world.sql("SELECT paused FROM games")))
        return await edit(message, **changes)

    async def move_once_it_has_started(reply):
        await asyncio.sleep(0.5)
        await route(reply)

    route = world.app.listeners.router.click
    monkeypatch.setattr(discord.PartialMessage, "edit", slow_edit)
    monkeypatch.setattr(world.app.listeners.router, "click", move_once_it_has_started)
    async with world.together():
        await world.alice.click(board, custom_id=button_id(board, 8))
        world.sql("UPDATE games SET send_at = 1")
        world.app.part(Outbox).wake()
    assert during == ["started", ("O...X...X", [(1,)])]
    assert position(board) == "O...X...X"
    assert world.sql("SELECT paused FROM games") == [(0,)]


@pytest.mark.parametrize("cut_off_for", [0, 3])
async def test_after_a_restart_in_mid_edit_the_clock_waits_until_that_edit_cannot_land(
    world, cut_off_for
):
    await world.duel_under_way()
    world.sql("UPDATE games SET paused = 1, due_at = due_at + 86400")
    await world.restart()
    await world.env.bot.on_shard_disconnect(0)
    await world.wait(cut_off_for)
    await world.env.bot.on_shard_resumed(0)
    await world.pass_time(20)
    assert world.sql("SELECT paused FROM games") == [(1,)]
    await world.pass_time(11)
    assert world.sql("SELECT paused FROM games") == [(0,)]
