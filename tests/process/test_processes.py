"""Several real processes on PostgreSQL. `benchmarks.processes` has the long form of these."""

import asyncio
import signal
import time

import pytest

from bot.shards.leases import LEASE_TIME
from tests.messages import button_id, position, text
from tests.postgres import PASSWORD, PostgresServer
from tests.process.actions import ALICE, BOB, click, new_board
from tests.sql import sql
from tests.standin.fleet import Fleet
from tests.standin.fleet_chaos import restart_in_turn
from tests.standin.process import until
from tests.standin.server import StandIn

SHARDS = 4


@pytest.fixture
async def fleet(empty_postgres, tmp_path):
    async with StandIn(SHARDS) as discord, Fleet(discord, tmp_path, empty_postgres) as fleet:
        discord.logins_at_once = SHARDS
        yield fleet
    assert not any(word in fleet.output for word in ("Traceback", PASSWORD)), fleet.output


async def running_duel(fleet):
    """It is Alice's turn. Gives the board, and a function for its deadline."""
    board = await new_board(fleet.discord, opponent=BOB)
    for user, which in ((BOB, "Accept"), (ALICE, 4), (BOB, 0)):
        await click(fleet.discord, board, which, user)
        await until(lambda: sql(fleet.url, "SELECT paused FROM games") == [(0,)])

    def deadline():
        return sql(fleet.url, "SELECT due_at FROM games")[0][0]

    return board, deadline


async def test_a_rolling_restart_answers_every_click_once(fleet):
    await fleet.start(2)
    counts = await restart_in_turn(fleet, seed=1, pause=0.3)
    assert (counts["interactions"] > 50, counts["uploads"]) == (True, 1)
    assert fleet.output.count("random games for the first 3×3 log") == 1
    await asyncio.gather(*map(fleet.stop, list(fleet.bots)))  # With no heir, nobody waits.
    assert sql(fleet.url, "SELECT * FROM processes") == []


@pytest.mark.parametrize("how", ["kill", "freeze"])
async def test_a_silent_process_is_replaced_and_its_games_get_the_time_back_once(fleet, how):
    await fleet.start(2)
    board, deadline = await running_duel(fleet)
    shard = fleet.discord.gateway.shard_of(board.guild)
    (victim,) = (bot for bot in fleet.bots if shard in fleet.shards_of(bot))
    shards, since = fleet.shards_of(victim), time.perf_counter()
    ((owner,),) = sql(fleet.url, "SELECT owner FROM heartbeats WHERE shard = ?", shard)
    if how == "kill":
        await fleet.stop(victim, signal.SIGKILL)
    else:
        wake = fleet.freeze(victim)
        await fleet.discord.click(ALICE, board, button_id(board, 1))
    left_behind = (
        "SELECT due_at, at, seen_at FROM games, heartbeats, processes"
        " WHERE shard = ? AND processes.id = ?"
    )
    while rows := sql(fleet.url, left_behind, shard, owner):  # Until its lease has run out.
        ((due, last_beat, last_renewal),) = rows
        await asyncio.sleep(0.1)
    await fleet.until_replaced(shards, since)
    await until(lambda: deadline() != due)
    if how == "freeze":
        wake()  # The click that it now reads has long since failed, and must do nothing.
        await until(lambda: "lost its shards" in victim.output)
    ((new_due, beat),) = sql(
        fleet.url, "SELECT due_at, at FROM games, heartbeats WHERE shard = ?", shard
    )
    # At least the time until the lease ran out, and no more than has passed, so not twice.
    assert last_renewal + LEASE_TIME - last_beat <= new_due - due < 2 * (beat - last_beat)
    await fleet.until_even()
    await click(fleet.discord, board, 8)
    assert position(board) == "O...X...X"
    fleet.check_logins()


async def test_a_restart_of_the_database_gets_a_plain_message_and_heals(postgres_server, tmp_path):
    with PostgresServer() as server, server.database() as url:
        async with StandIn() as discord, Fleet(discord, tmp_path, url) as fleet:
            await fleet.start(1)
            board, deadline = await running_duel(fleet)
            due, since = deadline(), time.perf_counter()
            await asyncio.to_thread(server.stop, "immediate")
            (notice,) = (await click(discord, board, 8)).notices
            await asyncio.to_thread(server.start)
            outage = time.perf_counter() - since
            await until(lambda: deadline() - due >= outage - 1)
            await click(discord, board, 8)
    assert ("can't reach my storage" in text(notice), position(board)) == (True, "O...X...X")
    assert len(discord.gateway.logins) == 1
    assert not any(word in fleet.output for word in ("Traceback", PASSWORD)), fleet.output


async def test_a_database_that_hangs_for_longer_than_a_lease_moves_no_shard(
    postgres_server, tmp_path
):
    with PostgresServer() as server, server.database() as url:
        async with StandIn(2) as discord, Fleet(discord, tmp_path, url) as fleet:
            discord.logins_at_once = 2
            await fleet.start(2)
            board, deadline = await running_duel(fleet)
            due, logins = deadline(), len(discord.gateway.logins)
            with server.frozen():
                (notice,) = (await click(discord, board, 8)).notices
                await asyncio.sleep(LEASE_TIME - 1.5)
            await until(lambda: deadline() - due >= LEASE_TIME)
            await asyncio.sleep(4)
            await click(discord, board, 8)
    assert ("can't reach my storage" in text(notice), position(board)) == (True, "O...X...X")
    assert (len(discord.gateway.logins), "lost its shards" in fleet.output) == (logins, False)
