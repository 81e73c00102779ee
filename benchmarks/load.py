"""The real process under load, on the loopback stand-in, beside a bare discord.py bot.

People play whole 3×3 games against master, clicking free cells at random. One interaction in
about four and a half is the command that starts a game.
"""

import argparse
import asyncio
import gc
import itertools
import random
import tempfile
import time
from contextlib import asynccontextmanager

import psutil

from benchmarks.measure import spread
from tests.messages import button_id, free_cells, text
from tests.standin import payloads
from tests.standin.process import BotProcess, until
from tests.standin.server import StandIn

PLAYERS = 64
SECONDS = 12

OPEN_GAMES = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
INSERT INTO games (id, guild_id, channel_id, size, level, x_id, o_id, seed, language, started_at,
                   moves, revision, deadline)
SELECT i, (1 + i % 100) << 22, 1, 3, 'master', 1e9 + i, 0, 0, 'en', 0, x'', 0,
       strftime('%s') + 3600 + i % 80000 FROM n"""


class Crowd:
    def __init__(self, discord, bot):
        self.discord, self.bot = discord, bot
        self.rng, self.people = random.Random(1), itertools.count(10_000)
        self.waiting = []
        self.clicks = self.refused = 0

    @property
    def megabytes(self):
        return psutil.Process(self.bot.child.pid).memory_info().rss / 1e6

    async def interact(self):
        """One click on a game that is waiting for one, or else one new game."""
        while self.waiting and not free_cells(self.waiting[0][1]):
            self.waiting.pop(0)  # A slow move by the AI has ended it since.
        if self.waiting:
            person, board, clicks = self.waiting.pop(0)
            cell = button_id(board, self.rng.choice(free_cells(board)))
            exchange = await self.discord.click(person, board, cell)
            self.clicks += 1
        else:
            person, clicks = next(self.people), 0
            exchange = await self.discord.command(person, guild=(1 + person % 100) << 22)
        await exchange.done()
        self.refused += bool(exchange.notices)
        board = exchange.message
        if board and free_cells(board) and clicks < 5:  # The floor's board never ends.
            self.waiting.append((person, board, clicks + 1))
        elif board:
            self.discord.messages.pop(board.id, None)
        asyncio.get_running_loop().call_later(5, self.discord.exchanges.pop, exchange.id)

    async def flat_out(self, done):
        """Interactions a second, when each player clicks again as soon as they are answered."""
        start, count = time.perf_counter(), 0

        async def player():
            nonlocal count
            while not done(time.perf_counter() - start):
                await self.interact()
                count += 1

        await asyncio.gather(*(player() for _ in range(PLAYERS)))
        return count / (time.perf_counter() - start)

    async def throughput(self):
        await self.flat_out(lambda elapsed: elapsed > 3)
        return await self.flat_out(lambda elapsed: elapsed > SECONDS)

    async def paced(self, rate, done):
        """Latencies under random arrivals, each from when it was due, not when it was sent."""
        start = due = time.perf_counter()
        latencies = []

        async def timed(due):
            await self.interact()
            latencies.append(time.perf_counter() - due)

        async with asyncio.TaskGroup() as group:
            while not done(due - start) and due - start < 120:
                due += self.rng.expovariate(rate)
                await asyncio.sleep(due - time.perf_counter())
                group.create_task(timed(due))
        return latencies


@asynccontextmanager
async def running(module="bot", shards=1, open_games=0):
    with tempfile.TemporaryDirectory() as folder:
        async with (
            StandIn(shards) as discord,
            BotProcess(discord, folder, module) as bot,
        ):
            await bot.start()
            if open_games:
                bot.sql(OPEN_GAMES, open_games)
            crowd = Crowd(discord, bot)
            yield crowd
            assert not crowd.refused, f"{crowd.refused} interactions were refused"
            assert "ERROR" not in bot.output, bot.output[:3000]


async def speed(shards):
    async with running("benchmarks.floor", shards) as crowd:
        floor = await crowd.throughput()
    async with running(shards=shards) as crowd:
        ours = await crowd.throughput()
        print(f"{shards} shard(s): {ours:.0f}/s, floor {floor:.0f}/s, {ours / floor:.0%}")
        half = await crowd.paced(ours / 2, lambda elapsed: elapsed > SECONDS)
        print(f"  at {ours / 2:.0f}/s: {spread(half)}")

        retrain = await crowd.discord.command(payloads.OWNER, "ttt-admin retrain", games=2_000_000)
        await retrain.done()
        busy = await crowd.paced(ours / 2, lambda _: "is live" in text(retrain.message))
        took = time.perf_counter() - retrain.sent
        print(f"  during a 2,000,000-game retrain ({took:.0f} s): {spread(busy)}")


async def scale():
    for games in (100, 100_000) * 2:
        async with running(open_games=games) as crowd:
            print(f"{games:,} open games: {await crowd.throughput():.0f}/s")


async def memory():
    async with running() as crowd:
        await until(lambda: "Ready" in crowd.bot.output)
        print(f"At rest: {crowd.megabytes:.0f} MB")
        for clicks in range(25_000, 200_001, 25_000):
            await crowd.flat_out(lambda _, goal=clicks: crowd.clicks >= goal)
            print(f"After {clicks:,} clicks: {crowd.megabytes:.0f} MB")


PARTS = {"one": lambda: speed(1), "two": lambda: speed(2), "scale": scale, "memory": memory}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS, help="one and two count shards")
    gc.freeze()
    for part in parser.parse_args().parts:
        asyncio.run(PARTS[part]())
