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
from collections import deque
from contextlib import asynccontextmanager
from statistics import fmean

import psutil

from benchmarks.measure import spread
from bot.boards.cells import LABELS
from tests.messages import text
from tests.standin import payloads
from tests.standin.process import BotProcess, until
from tests.standin.server import StandIn

PLAYERS = 64
SECONDS = 20
TURN = 2

OPEN_GAMES = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
INSERT INTO games (id, guild_id, channel_id, variant_id, mode, level, x_id, o_id, seed, language,
                   started_at, move_time, moves, revision, due_at)
SELECT i, (1 + i % 100) << 22, 1, 3, 'ai', 'master', 1000000000 + i, 0, 0, 'en', 0, 86400, x'', 0,
       ? + 3600 + i % 80000 FROM n"""


def free_ids(board):
    """The stand-in shares the machine with the bot, so this is kept cheap."""
    return [
        button["custom_id"]
        for row in board.components[0]["components"]
        for button in row.get("components", ())
        if LABELS["."] in button["label"] and not button.get("disabled")
    ]


class Crowd:
    def __init__(self, discord, bot):
        self.discord, self.bot = discord, bot
        self.rng, self.people = random.Random(1), itertools.count(10_000)
        self.waiting = deque()
        self.interactions = self.clicks = self.refused = 0

    @property
    def process(self):
        return psutil.Process(self.bot.child.pid)

    @property
    def megabytes(self):
        return self.process.memory_info().rss / 1e6

    async def interact(self):
        """One click on a game that is waiting for one, or else one new game."""
        free = None
        while self.waiting and not free:
            person, board, clicks = self.waiting.popleft()
            free = clicks < 5 and free_ids(board)  # The floor's board never ends.
            if not free:
                self.discord.messages.pop(board.id, None)
        if free:
            exchange = await self.discord.click(person, board, self.rng.choice(free))
            self.clicks += 1
            clicks += 1
        else:
            person, clicks = next(self.people), 0
            exchange = await self.discord.command(
                person, guild=(1 + person % 100) << 22, level="master"
            )
        await exchange.done()
        if not exchange.message.components:  # The answer was slow, so it was deferred first.
            await until(lambda: exchange.message.components)
        self.interactions += 1
        self.refused += bool(exchange.notices)
        self.waiting.append((person, exchange.message, clicks))
        asyncio.get_running_loop().call_later(5, self.discord.exchanges.pop, exchange.id)

    async def flat_out(self, done, players=PLAYERS):
        """Interactions a second, when each player clicks again as soon as they are answered."""
        start, count = time.perf_counter(), 0

        async def player():
            nonlocal count
            while not done(time.perf_counter() - start):
                await self.interact()
                count += 1

        await asyncio.gather(*(player() for _ in range(players)))
        return count / (time.perf_counter() - start)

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


async def throughputs(*crowds):
    """Interactions a second for each. They take turns, because the machine's speed drifts."""
    for crowd in crowds:
        await crowd.flat_out(lambda elapsed: elapsed > 3)
    turns = [
        [await crowd.flat_out(lambda elapsed: elapsed > TURN) for crowd in crowds]
        for _ in range(SECONDS // TURN)
    ]
    return [fmean(rates) for rates in zip(*turns, strict=True)]


@asynccontextmanager
async def running(module="bot", shards=1, open_games=0, prepare=lambda folder: None):
    with tempfile.TemporaryDirectory() as folder:
        prepare(folder)
        async with (
            StandIn(shards) as discord,
            BotProcess(discord, folder, module) as bot,
        ):
            discord.app_permissions |= payloads.ATTACH_FILES
            await bot.start()
            if open_games:
                bot.sql(OPEN_GAMES, open_games, int(time.time()))
            crowd = Crowd(discord, bot)
            yield crowd
            assert not crowd.refused, f"{crowd.refused} interactions were refused"
            assert "ERROR" not in bot.output, bot.output[:3000]


async def speed(shards):
    async with running("benchmarks.floor", shards) as bare, running(shards=shards) as crowd:
        floor, ours = await throughputs(bare, crowd)
        print(f"{shards} shard(s): {ours:.0f}/s, floor {floor:.0f}/s, {ours / floor:.0%}")
        half = await crowd.paced(ours / 2, lambda elapsed: elapsed > SECONDS)
        print(f"  at {ours / 2:.0f}/s: {spread(half)}")

        retrain = await crowd.discord.command(payloads.OWNER, "ttt-admin retrain", games=2_000_000)
        await retrain.done()
        busy = await crowd.paced(ours / 2, lambda _: "is live" in text(retrain.message))
        took = time.perf_counter() - retrain.sent
        print(f"  during a 2,000,000-game retrain ({took:.0f} s): {spread(busy)}")


async def scale():
    async with running(open_games=100) as few, running(open_games=100_000) as many:
        with_few, with_many = await throughputs(few, many)
    print(f"100 open games: {with_few:.0f}/s; 100,000: {with_many:.0f}/s")


async def memory():
    async with running() as crowd:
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
