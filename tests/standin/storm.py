"""Duels and tournaments on a short clock, while Discord and the machine misbehave in every way.

The promise checked is that nobody loses on time, or forfeits a round, unless their button was on
screen for the whole time, with its shard connected and delivering.
"""

import asyncio
import itertools
import math
import random
import signal
import time
from collections import Counter

from tests.messages import button_id, cells, free_cells, game_id, labels, position, text
from tests.sql import sql
from tests.standin import clubs, faults, payloads
from tests.standin.chaos import check_after_kill, check_shown_moves
from tests.standin.process import until
from tests.standin.spans import seconds_offered

SHARDS = 2
GUILDS = [number << 22 for number in (1, 2, 3, 4)]
CLUBS = [number << 22 for number in (5, 6, 7, 8)]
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
                await until(lambda: not free_cells(board), within=None, every=0.25)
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
                self.discord.gateway.down_shards = {shard := self.rng.randrange(SHARDS)}
                await self.discord.gateway.drop(shard)
                self.counts["shard outages"] += 1
                await asyncio.sleep(self.rng.uniform(2, 18))
                self.discord.gateway.down_shards = set()

    async def silences(self):
        """None is under three seconds, which the bot does not promise to notice."""
        while True:
            await asyncio.sleep(self.rng.uniform(5, 30))
            shard, loses = self.rng.randrange(SHARDS), self.rng.random() < 0.5
            self.counts["silences"] += 1
            async with self.discord.gateway.silent(shard, loses=loses):
                await asyncio.sleep(self.rng.choice([3.5, 6, 12, 20]))

    async def clock_steps(self):
        while True:
            await asyncio.sleep(self.rng.uniform(3, 20))
            if self.discord.gateway.connected:
                self.bot.child.send_signal(self.rng.choice([signal.SIGUSR1, signal.SIGUSR2]))
                self.counts["clock steps"] += 1

    async def kills(self):
        while True:
            await asyncio.sleep(self.rng.uniform(50, 90))
            async with self.signals:
                await self.discord.gateway.drop()
                await self.bot.stop(signal.SIGKILL)
                check_after_kill(self.discord, self.bot)
                await self.bot.launch()
                self.counts["kills"] += 1
                await until(lambda: self.discord.gateway.connected, within=60)


def seconds_playable(discord, game, shown, until_when, heard):
    """For how long this turn was on screen, on its board or on one that it was moved from."""

    def offers(components):
        is_board = free_cells(components) and game_id(components) == game
        return is_board and position(components) == shown

    return seconds_offered(discord.messages.values(), offers, until_when, heard)


def check_losses_on_time(discord, database, timed_out, heard_on):
    """Every board shows its game, and every lost turn had its time. Gives the shortest of those."""
    stored, shortest = check_shown_moves(discord, database), math.inf
    for game, message_id in sql(database, "SELECT id, message_id FROM games WHERE message_id > 0"):
        message, final = discord.messages[message_id], stored[game].cells
        if cells(message):
            assert (game_id(message), position(message)) == (game, final)
        if game in timed_out:
            heard = heard_on(discord.gateway.shard_of(message.guild))
            had = seconds_playable(discord, game, final, timed_out[game], heard)
            shown = [(round(at - timed_out[game], 1), position(c)) for at, c in message.history]
            assert had >= MOVE_TIME, f"A turn was lost after {had:.2f} s on screen: {shown}"
            shortest = min(shortest, had)
    return round(shortest, 2)


def count_endings(database):
    return Counter(dict(sql(database, "SELECT ending, count(*) FROM games GROUP BY 1")))


async def set_short_clocks(discord):
    for guild in discord.gateway.guilds:
        setting = await discord.command(
            payloads.OWNER, "ttt-admin settings", guild, move_time=MOVE_TIME
        )
        await setting.done()


async def until_settled(database):
    """No clock stays stuck, and every board catches up with its game."""
    unsettled = "(ending IS NULL AND invited = 0) OR send_at IS NOT NULL"
    query = f"SELECT 1 FROM games WHERE {unsettled}"
    await until(lambda: not sql(database, query), within=180, every=0.2)
    await asyncio.sleep(0.2)


async def note_timeouts(database, seen, is_up=lambda: True):
    while True:
        # In a tournament, a game that one side never moved in is that side's loss.
        timeouts = (
            "SELECT id FROM games"
            " WHERE ending = 'timeout' OR (ending = 'unstarted' AND event_id IS NOT NULL)"
        )
        for (game,) in sql(database, timeouts) if is_up() else ():
            seen.setdefault(game, time.perf_counter())
        await asyncio.sleep(0.05)


async def stop(tasks):
    for task in tasks:
        task.cancel()
    for ending in await asyncio.gather(*tasks, return_exceptions=True):
        assert isinstance(ending, asyncio.CancelledError), repr(ending)


async def play_through_a_storm(discord, bot, seconds, seed):
    """Gives counts of what happened. Any broken promise is an AssertionError."""
    rng, ids, timed_out, forfeited = random.Random(seed), itertools.count(10_000), {}, {}
    discord.gateway.shards, discord.gateway.guilds = SHARDS, GUILDS + CLUBS
    bot.module = "tests.standin.short_rounds"
    await bot.start()
    await set_short_clocks(discord)
    storm = Storm(discord, bot, rng)
    tables = [Table(discord, rng, ids, GUILDS[n % len(GUILDS)]) for n in range(TABLES)]
    tables += [clubs.Club(discord, rng, ids, guild, MOVE_TIME) for guild in CLUBS]
    troubles = (
        storm.rest_faults,
        storm.shard_outages,
        storm.silences,
        storm.clock_steps,
        storm.kills,
    )
    notes = note_timeouts(bot.database, timed_out), clubs.note_forfeits(bot.database, forfeited)
    watching = list(map(asyncio.create_task, notes))
    running = [asyncio.create_task(job()) for job in (*troubles, *(t.keep_playing for t in tables))]
    await asyncio.sleep(seconds)
    async with storm.signals:
        await stop(running)

    discord.fault, discord.gateway.down_shards = None, set()
    await until_settled(bot.database)
    await stop(watching)
    assert await bot.stop() == 0
    assert "Traceback" not in bot.output, bot.output
    check_after_kill(discord, bot)
    shortest = check_losses_on_time(discord, bot.database, timed_out, discord.gateway.heard_on)
    return {
        **storm.counts,
        **count_endings(bot.database),
        "rounds": len(bot.sql("SELECT DISTINCT tournament_id, round FROM pairings")),
        "forfeits": len(forfeited),
        "shortest lost turn": shortest,
        "shortest forfeited round": clubs.check_forfeits(discord, forfeited),
    }
