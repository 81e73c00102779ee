"""The CPU that an interaction costs: on SQLite, and on PostgreSQL with one process and with four.

Each has four shards, and the crowd of `benchmarks.load`. They take turns, because the machine's
speed drifts. PostgreSQL's own CPU is counted apart, since it would run on another host.
"""

import asyncio
import gc
import tempfile
from collections import Counter
from contextlib import AsyncExitStack

import psutil

from benchmarks.load import PLAYERS, TURN, Crowd, running
from tests.postgres import PostgresServer
from tests.standin.fleet import Fleet
from tests.standin.server import StandIn

SHARDS, TURNS, STEADY_RATE = 4, 10, 50


def one_turn(elapsed):
    return elapsed > TURN


LOADS = {
    f"{PLAYERS} players in all": lambda crowd, _: crowd.flat_out(one_turn),
    f"{PLAYERS} for each process": lambda crowd, count: crowd.flat_out(one_turn, count * PLAYERS),
    f"{STEADY_RATE}/s for each": lambda crowd, count: crowd.paced(count * STEADY_RATE, one_turn),
}


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:4]) for process in processes)


async def on_postgres(stack, count):
    """Gives the crowd, the bot's processes, and the server's first process."""
    server = stack.enter_context(PostgresServer(durable=True))
    url = stack.enter_context(server.database())
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    discord = await stack.enter_async_context(StandIn(SHARDS))
    discord.logins_at_once = SHARDS
    fleet = await stack.enter_async_context(Fleet(discord, folder, url))
    await fleet.start(count)
    return Crowd(discord, None), fleet.bots, psutil.Process(server.pid)


async def measure(load, crowd, bots, server):
    def read():
        return Counter(
            interactions=crowd.interactions,
            bot=cpu_seconds(psutil.Process(bot.child.pid) for bot in bots),
            server=cpu_seconds([server, *server.children()] if server else []),
        )

    before = read()
    await load(crowd, len(bots))
    return read() - before


async def main():
    async with AsyncExitStack() as stack:
        alone = await stack.enter_async_context(running(shards=SHARDS))
        setups = {
            "SQLite": (alone, [alone.bot], None),
            "PostgreSQL, one process": await on_postgres(stack, 1),
            "PostgreSQL, four processes": await on_postgres(stack, 4),
        }
        for crowd, bots, _ in setups.values():
            print(f"At rest: {psutil.Process(bots[0].child.pid).memory_info().rss / 1e6:.0f} MB")
            await crowd.flat_out(lambda elapsed: elapsed > 5)
        for label, load in LOADS.items():
            used = {name: Counter() for name in setups}
            for _ in range(TURNS):
                for name, setup in setups.items():
                    used[name] += await measure(load, *setup)
            for name, total in used.items():
                bot, server = (
                    1e6 * total[who] / total["interactions"] for who in ("bot", "server")
                )
                print(f"{label}, {name}: {bot:.0f} µs in the bot, {server:.0f} µs in the server")
        assert not any(crowd.refused for crowd, _, _ in setups.values())


if __name__ == "__main__":
    gc.freeze()
    asyncio.run(main())
