"""Duels on a short clock while Discord and the machine misbehave in every way at once.

The promise checked is that nobody has a loss on time for a turn that was not on screen, with its
shard connected, for its full length.
"""

import asyncio
import itertools
import math
import random
import signal
import time
from collections import Counter

from tests.messages import button_id, cells, free_cells, game_id, labels, position, text
from tests.standin import faults, payloads
from tests.standin.chaos import check_after_kill
from tests.standin.process import until

SHARDS = 2
GUILDS = [number << 22 for number in (1, 2, 3, 4)]
TABLES = 24
MOVE_TIME = 15
WALKS_AWAY = 0.15
"""This share of turns is never played, so that there are losses on time to check."""
REST_FAULTS = {
    "outage": faults.failing(503),
    "hang": faults.hanging(20),
    "reset": faults.reset,
    "global 429": faults.rate_limit(12, is_global=True),
    "error after success": faults.failing_after_it_worked,
}


class Table:
    """Two people who duel again and again. They know only what their board shows."""

    def __init__(self, discord, rng, ids, guild):
        self.discord, self.rng, self.ids, self.guild = discord, rng, ids, guild

    async def keep_playing(self):
        while True:
            host, guest = next(self.ids), next(self.ids)
            asked = await self.discord.command(host, guild=self.guild, opponent=guest)
            await asyncio.sleep(1)
            if asked.message and not asked.notices:
                await self.play(asked.message, host, guest)

    async def play(self, board, host, guest):
        while "Accept" in labels(board) or free_cells(board):
            if "Accept" in labels(board):
                await self.discord.click(guest, board, button_id(board, "Accept"))
            elif self.rng.random() < WALKS_AWAY:
                await until(lambda: not free_cells(board), within=None)
            else:
                who = guest if f"<@{guest}> to move" in text(board) else host
                cell = self.rng.choice(free_cells(board))
                await self.discord.click(who, board, button_id(board, cell))
            await asyncio.sleep(self.rng.uniform(0.3, 2.5))


class Storm:
    """Each kind of trouble comes and goes by itself, so they overlap."""

    def __init__(self, discord, bot, rng):
        self.discord, self.bot, self.rng = discord, bot, rng
        self.counts = Counter()
        self.signals = asyncio.Lock()  # A process that is starting has no handlers yet.

    async def rest_faults(self):
        for name in itertools.cycle(self.rng.sample(list(REST_FAULTS), len(REST_FAULTS))):
            await asyncio.sleep(self.rng.uniform(1, 5))
            share = self.rng.choice([0.5, 1])

            async def fault(request, handler, name=name, share=share):
                about_a_game = any(part in request.path for part in ("secret", "/channels/"))
                if not about_a_game or self.rng.random() > share:
                    return await handler(request)
                self.counts[name] += 1
                return await REST_FAULTS[name](request, handler)

            self.discord.fault = fault
            await asyncio.sleep(self.rng.choice([2, 4, 20]))
            self.discord.fault = None

    async def shard_outages(self):
        while True:
            await asyncio.sleep(self.rng.uniform(8, 40))
            async with self.signals:
                self.discord.down_shards = {shard := self.rng.randrange(SHARDS)}
                await self.discord.drop_gateway(shard)
                self.counts["shard outages"] += 1
                await asyncio.sleep(self.rng.uniform(2, 18))
                self.discord.down_shards = set()

    async def clock_steps(self):
        while True:
            await asyncio.sleep(self.rng.uniform(3, 20))
            if self.discord.sockets:
                self.bot.child.send_signal(self.rng.choice([signal.SIGUSR1, signal.SIGUSR2]))
                self.counts["clock steps"] += 1

    async def kills(self):
        while True:
            await asyncio.sleep(self.rng.uniform(50, 90))
            async with self.signals:
                await self.discord.drop_gateway()
                await self.bot.stop(signal.SIGKILL)
                check_after_kill(self.discord, self.bot)
                await self.bot.launch()
                self.counts["kills"] += 1
                await until(lambda: self.discord.sockets, within=60)


def seconds_playable(discord, message, shown, until_when):
    """For how long this turn was on screen while its shard could hear a click."""
    shard = (message.guild >> 22) % SHARDS
    ends = [at for at, _ in message.history[1:]] + [math.inf]
    return sum(
        max(0, min(end, lost, until_when) - max(start, connected))
        for (start, components), end in zip(message.history, ends, strict=True)
        if position(components) == shown and free_cells(components)
        for its_shard, connected, lost in discord.connections
        if its_shard == shard
    )


async def note_timeouts(bot, seen):
    while True:
        for (game,) in bot.sql("SELECT id FROM games WHERE ending = 'timeout'"):
            seen.setdefault(game, time.perf_counter())
        await asyncio.sleep(0.05)


async def stop(tasks):
    for task in tasks:
        task.cancel()
    for ending in await asyncio.gather(*tasks, return_exceptions=True):
        assert isinstance(ending, asyncio.CancelledError), ending


async def play_through_a_storm(discord, bot, seconds, seed):
    """Gives counts of what happened. Any broken promise is an AssertionError."""
    rng, ids, timed_out = random.Random(seed), itertools.count(10_000), {}
    discord.shards, discord.guilds, bot.module = SHARDS, GUILDS, "tests.standin.stepped_clock"
    await bot.start()
    for guild in GUILDS:
        setting = await discord.command(
            payloads.OWNER, "ttt-admin settings", guild, move_time=MOVE_TIME
        )
        await setting.done()
    storm = Storm(discord, bot, rng)
    tables = [Table(discord, rng, ids, GUILDS[n % len(GUILDS)]) for n in range(TABLES)]
    troubles = (storm.rest_faults, storm.shard_outages, storm.clock_steps, storm.kills)
    watching = asyncio.create_task(note_timeouts(bot, timed_out))
    running = [asyncio.create_task(job()) for job in (*troubles, *(t.keep_playing for t in tables))]
    await asyncio.sleep(seconds)
    async with storm.signals:
        await stop(running)

    # Once the storm is over, no clock stays stuck and every board catches up with its game.
    discord.fault, discord.down_shards = None, set()
    unsettled = "(ending IS NULL AND NOT invited) OR redraw_at IS NOT NULL"
    await until(lambda: not bot.sql(f"SELECT 1 FROM games WHERE {unsettled}"), within=180)
    await asyncio.sleep(0.2)
    await stop([watching])
    assert await bot.stop() == 0
    assert "Traceback" not in bot.output, bot.output
    stored = check_after_kill(discord, bot)

    boards = dict(bot.sql("SELECT id, message_id FROM games WHERE message_id"))
    shortest = math.inf
    for game, message in ((game, discord.messages[message]) for game, message in boards.items()):
        if cells(message):
            assert (game_id(message), position(message)) == (game, stored[game].cells)
        if game in timed_out:
            had = seconds_playable(discord, message, stored[game].cells, timed_out[game])
            shown = [(round(at - timed_out[game], 1), position(c)) for at, c in message.history]
            assert had >= MOVE_TIME, f"A turn was lost after {had:.2f} s on screen: {shown}"
            shortest = min(shortest, had)
    endings = dict(bot.sql("SELECT ending, count(*) FROM games WHERE ending NOT NULL GROUP BY 1"))
    return storm.counts | Counter(endings) | Counter({"shortest lost turn": round(shortest, 2)})
