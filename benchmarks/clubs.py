"""Many servers whose schedules fall due in the same second, beside duels that need their edits.

It is the real process on the loopback stand-in, which takes 0.1 s over each request. One duel runs
out of time each second. The baseline is how late their edits are in the minute before.
"""

import argparse
import asyncio
import json
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing

from benchmarks.measure import spread
from bot import Settings
from bot.db import database_for
from bot.features.club.rules import ENTRIES_OPEN
from tests.standin import payloads
from tests.standin.process import BotProcess, until
from tests.standin.server import Message, StandIn

PER_SHARD = 2500
ROUND_TRIP = 0.1
TO_START, QUIET = 60, 60
LONGEST = 20 * 60
PLAYERS = range(11, 19)


def guild_with_the_bot(guild_id, bare=payloads.guild):
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": str(1 << 3)}
    me = payloads.member() | {"user": payloads.user(payloads.APPLICATION)}
    return bare(guild_id) | {"roles": [everyone], "members": [me], "member_count": 9}


def schedule(guild, period, due, ahead=0):
    turns = {"daily": {}, "weekly": {}, "monthly": {}}
    turns[period] = {"next_at": due + ahead, "on_since": due}
    plan = {"channel_id": guild, "is_running": True, "periods": [period]}
    row = {"guild_id": guild, "plan": json.dumps(plan), "turns": json.dumps(turns), "send_at": due}
    yield "schedules", row


def daily(guild, due, _):
    yield from schedule(guild, "daily", due)
    for user in PLAYERS:
        yield "solvers", {"guild_id": guild, "day": due // 86400 - 1, "user_id": user, "at": due}


def entries(guild, due, _):
    yield from schedule(guild, "weekly", due, ENTRIES_OPEN)


def start(guild, due, discord):
    """It is as its reminder left it, but with no thread."""
    row = {"id": guild, "guild_id": guild, "variant_id": 5, "move_time": 60, "rounds": 0}
    row |= {"language": "en", "colour": 0, "stage": "joining", "untold": 0, "revision": 0}
    row |= {"due_at": due, "scheduled_at": due, "venue": "channel"}
    yield "tournaments", row | post(discord, guild, guild, due)
    for number, user in enumerate(PLAYERS):
        entrant = {"number": number, "user_id": user, "status": "playing"}
        yield "entrants", {"tournament_id": guild, "guild_id": guild} | entrant


def season(guild, due, _):
    yield from schedule(guild, "monthly", due)
    for user in PLAYERS:
        rating = {"mu": 25 + user, "sigma": 5, "rivals": 3, "points": 1000 + user, "wins": 3}
        yield "ratings", {"user_id": user, "guild_id": guild, "variant_id": 3} | rating


def duel(number, guild, due, discord):
    row = {"id": number, "guild_id": guild, "mode": "duel", "variant_id": 3, "seed": 0}
    row |= {"x_id": 2 * number, "o_id": 2 * number + 1, "moves": b"\4\0", "revision": 0}
    row |= {"language": "en", "started_at": 0, "move_time": 180, "due_at": due}
    return "games", row | post(discord, guild, number, due)


def post(discord, guild, message_id, due):
    discord.messages[message_id] = Message(message_id, guild)
    return {"channel_id": guild, "message_id": message_id, "editable": 1, "send_at": due}


def insert(database, rows):
    with closing(sqlite3.connect(database)) as db, db:
        for table, row in rows:
            db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)


async def measure(part, servers):
    guilds = [number << 22 for number in range(100, 100 + servers)]
    each_second, posts, last_post = Counter(), Counter(), 0

    async def counted(request, handler):
        nonlocal last_post
        if channel := request.match_info.get("channel"):
            each_second[int(time.time())] += 1
            if request.method == "POST":
                posts[channel] += 1
                last_post = time.time() if posts[channel] == 1 else last_post
        await asyncio.sleep(ROUND_TRIP)
        return await handler(request)

    with tempfile.TemporaryDirectory() as folder:
        async with StandIn(-(-servers // PER_SHARD)) as discord, BotProcess(discord, folder) as bot:
            discord.gateway.guilds = guilds
            await (db := database_for(Settings(data_dir=bot.database.parent))).open(verify=False)
            await db.close()
            due = int(time.time()) + TO_START + QUIET
            to_calendar = time.time() - time.perf_counter()
            duels = dict(enumerate(range(due - QUIET, due + LONGEST), 1))
            rows = [row for guild in guilds for row in PARTS[part](guild, due, discord)]
            rows += [duel(n, guilds[7 * n % servers], at, discord) for n, at in duels.items()]
            insert(bot.database, rows)
            await bot.start()
            await until(lambda: "Ready" in bot.output, within=TO_START)
            duels = dict(bot.sql("SELECT id, due_at FROM games"))  # The login gave them time back.
            discord.fault = counted
            await until(lambda: len(posts) == servers, within=TO_START + QUIET + LONGEST, every=1)
            await asyncio.sleep(20)  # A second copy would come now, as do the first forfeits.
            assert "ERROR" not in bot.output, bot.output[:3000]

    print(f"{part}: {servers:,} servers in {last_post - due:.0f} s, {posts.total():,} posts,")
    print(f"  at most {max(each_second.values())} requests in a second")
    for name, moments in (("before", range(due)), ("during", range(due, int(last_post)))):
        timed = [(discord.messages[n], at) for n, at in duels.items() if at in moments]
        late = [board.history[-1][0] + to_calendar - at for board, at in timed]
        print(f"  {len(late)} duels' results {name}, from the deadline: {spread(late)}")


PARTS = {part.__name__: part for part in (daily, entries, start, season)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--servers", type=int, default=10_000)
    arguments = parser.parse_args()
    payloads.guild = guild_with_the_bot
    for name in arguments.parts:
        asyncio.run(measure(name, arguments.servers))
