import re
import time

import pytest

from tests.chat.world import private
from tests.messages import button_id, buttons, free_cells, labels, position, text

DAY = 24 * 3600


def shown_deadline(world, message):
    return int(re.search(r"<t:(\d+):R>", text(message))[1]) - int(world.env.now().timestamp())


def as_user_install(payload):
    payload["authorizing_integration_owners"] = {"1": payload["member"]["user"]["id"]}
    payload["member"]["permissions"] = str(1 << 50)  # Use External Apps


async def test_stalling_is_a_visible_deadline_and_then_a_loss(world):
    board = await world.duel()
    await world.wait(100)
    await world.click(world.alice, board, 4)
    assert shown_deadline(world, board) == 180
    await world.wait(170)
    assert free_cells(board)
    await world.wait(11)
    assert f"{world.bob.mention} ran out of time" in text(board)
    assert position(board) == "....X...."
    assert world.sql("SELECT user_id FROM tallies WHERE losses") == [(world.bob.id,)]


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
    board = await world.duel()
    await world.wait(179)
    async with world.together():
        results = [await world.alice.click(board, custom_id=button_id(board, i)) for i in (0, 1)]
        world.env.backend.advance_clock(1)
    await world.wait(11)
    assert all(result.acknowledged for result in results)
    assert "ran out of time" in text(board)
    assert world.sql("SELECT sum(wins), sum(losses) FROM tallies") == [(1, 1)]


async def test_downtime_forfeits_nobody(world):
    board, invitation = await world.duel(), await world.start(open=True)
    await world.wait(100)
    await world.restart(down_for=3 * DAY)
    assert (shown_deadline(world, board), shown_deadline(world, invitation)) == (80, 500)
    await world.wait(81)
    assert "ran out of time" in text(board)


async def test_a_lost_gateway_forfeits_nobody(world):
    board = await world.duel()
    with world.env.time_context():
        await world.env.bot.on_shard_disconnect(0)
        await world.wait(3600)
        await world.env.bot.on_shard_resumed(0)
    await world.click(world.alice, board, 0)
    assert position(board) == "X........"


async def test_a_machine_that_slept_forfeits_nobody(world, monkeypatch):
    board = await world.duel()
    woke = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: woke)
    await world.wait(3600)
    await world.click(world.alice, board, 0)
    assert position(board) == "X........"


async def test_a_deleted_board_is_no_loss_and_stops_no_other_ending(world):
    deleted, kept = await world.duel(), await world.duel(world.carol)
    world.env.backend.delete_message(world.channel.id, deleted.id)
    await world.wait(181)
    assert world.sql("SELECT ending FROM games ORDER BY id") == [("gone",), ("timeout",)]
    assert "ran out of time" in text(kept)


@pytest.mark.parametrize(("status", "code"), [(403, 50001), (404, 10003)])
async def test_lost_access_locks_nobody_out_and_is_not_retried(world, status, code):
    await world.configure(open_games=1)
    await world.duel()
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
        board = await world.duel()
        requests = len(world.env.http_requests)
        await world.wait(181)
        assert len(world.env.http_requests) == requests
        await world.click(world.alice, board, 0)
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


async def test_games_links_to_open_games_and_leaves_them(world):
    against_ai, duel = await world.start(), await world.duel()
    listing = (await world.slash(world.alice, "ttt games")).response
    assert f"/{world.guild.id}/{world.channel.id}/{duel.id})" in text(listing)
    for _ in range(2):
        await world.alice.click(listing, custom_id=buttons(listing)[0]["custom_id"])
    assert "no open games" in text(listing)
    assert "player left" in text(against_ai)
    assert f"{world.alice.mention} resigned" in text(duel)


async def test_an_admin_ends_games_in_their_own_server_only(world):
    boards = [await world.start(world.member(f"p{i}")) for i in range(11)]
    listing = (await world.slash(world.admin, "ttt-admin end")).response
    await world.click(world.admin, listing, "Next")
    end = button_id(listing, "End")

    other = world.env.create_guild("other")
    stranger, there = world.member("x", admin=True, guild=other), other.create_text_channel("c")
    await world.start(stranger, there)
    theirs = (await world.slash(stranger, "ttt-admin end", there)).response
    assert labels(theirs) == ["End"]
    assert "don't have" in private(await world.press(stranger, theirs, end))
    assert "Manage Server" in private(await world.press(world.bob, boards[0], end))

    await world.click(world.admin, listing, "End")
    assert "by an admin" in text(boards[0])
    assert labels(listing) == ["End"] * 10
    assert "no open games" in await world.ask(world.admin, "ttt-admin end", member=world.bob)
