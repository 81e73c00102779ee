"""How long a 3×3 move takes in other servers while one server asks for all that it can.

It is the real process on the loopback stand-in. A move is timed from the click until the AI's
answer is on the board. The baseline is a quiet bot.
"""

import argparse
import asyncio
import itertools
import random
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from functools import partial

from benchmarks.load import free_ids, running
from benchmarks.measure import spread
from tests.messages import button_id, free_cells, labels, open_buttons, text
from tests.standin import payloads
from tests.standin.server import GUILD

SECONDS = 30
LARGEST = 2_000_000
BYSTANDERS = {"master": 4, "classic": 2}
"""Each of these plays in a server of their own, and pauses about 0.3 s between moves."""

people = itertools.count(10_000)
rng = random.Random(1)


async def shows(message, condition, within=30):
    """The stand-in shares the machine with the bot, so this does not poll."""
    async with asyncio.timeout(within):
        while not condition(text(message)):
            message.changed.clear()
            await message.changed.wait()


def answered(shown):
    return shown and "thinking" not in shown


async def click(discord, person, board, custom_id):
    exchange = await (await discord.click(person, board, custom_id)).done()
    await shows(board, answered)
    return exchange


async def new_board(discord, person, guild, **options):
    board = (await (await discord.command(person, guild=guild, **options)).done()).message
    await shows(board, answered)
    return board


async def bystander(discord, guild, level, times):
    while True:
        person = next(people)
        board = await new_board(discord, person, guild, level=level)
        while free := free_ids(board):
            await asyncio.sleep(rng.uniform(0.1, 0.5))
            exchange = await click(discord, person, board, rng.choice(free))
            assert not exchange.notices
            times.append(board.history[-1][0] - exchange.sent)


async def hog(discord, play):
    while True:
        with suppress(TimeoutError):  # Its own requests may well be refused or late.
            await play(discord, next(people))
        await asyncio.sleep(0.1)


async def classic(discord, person):
    """Cells 1 and 9, or 1 and then any, lead to the positions that it trains longest on."""
    board = await new_board(discord, person, GUILD, level="classic", first=rng.choice(["me", "ai"]))
    for cell in (0, 8):
        if cell in free_cells(board):
            await click(discord, person, board, button_id(board, cell))


async def large(key, choices, discord, person):
    board = await new_board(discord, person, GUILD, board=key, level="master")
    while free := choices(board):
        await click(discord, person, board, rng.choice(free))
        if "Hint" in labels(board) and rng.random() < 0.3:
            await click(discord, person, board, button_id(board, "Hint"))
    if "Review" in labels(board):
        await click(discord, person, board, button_id(board, "Review"))


five = partial(large, "5x5", free_ids)
ultimate = partial(large, "ultimate", lambda b: [button_id(b, n) for n in open_buttons(b)])


async def teach(discord, _):
    asked = await discord.command(payloads.OWNER, "ttt-admin retrain", board="ultimate", rounds=9)
    await shows((await asked.done()).message, lambda shown: "Round" in shown, within=3600)


async def retrain(discord, _):
    options = {"games": LARGEST, "board": rng.choice(["3x3", "5x5"]), "force": True}
    asked = await (await discord.command(payloads.OWNER, "ttt-admin retrain", **options)).done()
    await shows(asked.message, lambda shown: "is live" in shown, within=120)


HOGS = {
    "quiet": [],
    "classic": [classic] * 8,
    "five": [five] * 80,
    "retrain": [retrain],
    "ultimate": [ultimate] * 80 + [teach],
    "boards": [five] * 40 + [ultimate] * 40,
    "everything": [classic] * 8 + [five] * 40 + [ultimate] * 40 + [retrain],
}


def train_logs(games, folder):
    for board in ("3x3", "5x5"):
        command = [sys.executable, "-m", "bot", "train", "--games", str(games), "--board", board]
        subprocess.run([*command, "--seed", "1"], cwd=folder, check=True, capture_output=True)


async def warm_up(discord):
    for key in ("5x5", "ultimate"):
        await new_board(discord, next(people), GUILD, board=key, level="master", first="ai")


async def crowded(crowd, hogs, work):
    """While `work` lasts: the bystanders' times by level, and the bot's peak memory."""
    discord, times, memory = crowd.discord, defaultdict(list), []
    levels = [level for level, count in BYSTANDERS.items() for _ in range(count)]
    jobs = [bystander(discord, n << 22, lv, times[lv]) for n, lv in enumerate(levels, 10)]
    jobs += [hog(discord, play) for play in hogs]
    tasks, done = [asyncio.create_task(job) for job in (work, *jobs)], set()
    while not done:
        done, _ = await asyncio.wait(tasks, timeout=0.25, return_when="FIRST_COMPLETED")
        memory.append(crowd.megabytes)
    for task in tasks:
        task.cancel()
    for task in done:
        task.result()
    return times, max(memory)


async def measure(name, games):
    async with running(prepare=partial(train_logs, games)) as crowd:
        if HOGS[name]:
            await warm_up(crowd.discord)
        times, peak = await crowded(crowd, HOGS[name], asyncio.sleep(SECONDS))
        print(f"{name}, {peak:.0f} MB at most:")
        for level, seconds in times.items():
            print(f"  {level}, {len(seconds)} moves: {spread(seconds)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=HOGS)
    parser.add_argument("--games", type=int, default=LARGEST, help="The size of both logs.")
    arguments = parser.parse_args()
    for part in arguments.parts:
        asyncio.run(measure(part, arguments.games))
