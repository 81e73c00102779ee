"""Several real processes on PostgreSQL. `benchmarks.processes` has the long form of these."""

import asyncio
import signal
import time

import pytest

from bot.domain.sharing import LEASE_TIME
from tests.messages import game_id, position, text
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
        await asyncio.sleep(0.3)  # A quicker click would make the clock start twice.

    def deadline():
        return sql(fleet.url, "SELECT move_due_at FROM games")[0][0]

    await until(deadline)
    return board, deadline


async def test_a_rolling_restart_answers_every_click_once(fleet):
    await fleet.start(2)
    counts = await restart_in_turn(fleet, seed=1, pause=0.3)
    assert (counts["interactions"] > 50, counts["uploads"]) == (True, 1)
    assert fleet.output.count("50000/50000") == 1
    await asyncio.gather(*map(fleet.stop, list(fleet.bots)))  # With no heir, nobody waits.
    assert sql(fleet.url, "SELECT * FROM processes") == []


@pytest.mark.parametrize("how", ["kill", "freeze"])
async def test_a_silent_process_is_replaced_and_its_games_get_the_time_back_once(fleet, how):
    await fleet.start(2)
    board, deadline = await running_duel(fleet)
    shard = fleet.discord.gateway.shard_of(board.guild)
    (victim,) = (bot for bot in fleet.bots if shard in fleet.shards_of(bot))
    shards, due, since = fleet.shards_of(victim), deadline(), time.perf_counter()
    if how == "kill":
        await fleet.stop(victim, signal.SIGKILL)
    else:
        wake = fleet.freeze(victim)
        await fleet.discord.click(ALICE, board, f"ttt:1:resign:{game_id(board)}:0:0")
    outage = await fleet.until_replaced(shards, since)
    await until(lambda: deadline() != due)
    if how == "freeze":
        wake()  # The click that it now reads has long since failed, and must do nothing.
        await until(lambda: "lost its shards" in victim.output)
    assert outage < 30
    assert outage - 1 <= deadline() - due <= outage + 6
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
