"""What the bot asks of its host, beside the floor: memory, CPU, and the wait while Numba loads.

It is the real process on the loopback stand-in, with every feature, pictures, and logs of the
usual size. The games are those of `benchmarks.load` and `benchmarks.fairness`.
"""

import argparse
import asyncio
import gc
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from functools import partial

import psutil

from benchmarks.fairness import HOGS, SECONDS, crowded, train_logs, warm_up
from benchmarks.load import running
from benchmarks.measure import spread
from bot.process import COMPILE_AFTER

GAMES = 50_000
LOADING = 8
"""Both large boards are in play well within this many seconds."""
TURNS, TURN, STEADY_RATE = 8, 1, 50
LOADS = {
    "flat out": lambda crowd: crowd.flat_out(lambda elapsed: elapsed > TURN),
    f"at {STEADY_RATE}/s": lambda crowd: crowd.paced(STEADY_RATE, lambda elapsed: elapsed > TURN),
}

real_bot = partial(running, prepare=partial(train_logs, GAMES))


async def settle(crowd):
    """Wait until the kernels have been checked. Gives the most that any child took meanwhile."""
    most, loop = 0, asyncio.get_running_loop()
    checking_by = loop.time() + COMPILE_AFTER + 2
    while (children := crowd.process.children()) or loop.time() < checking_by:
        with suppress(psutil.NoSuchProcess):
            most = max(most, sum(child.memory_info().rss for child in children))
        await asyncio.sleep(0.05)
    return most / 1e6


async def cpu_used(crowd, load):
    def read():
        return Counter(interactions=crowd.interactions, cpu=sum(crowd.process.cpu_times()[:2]))

    before = read()
    await load(crowd)
    return read() - before


async def watch(crowd, label, hogs, work):
    """Time the moves on 3×3 in other servers. Gives the peak memory."""
    times, peak = await crowded(crowd, hogs, work)
    moves = [move for level in times.values() for move in level]
    print(f"{len(moves)} moves on 3×3 {label}: {spread(moves)}")
    return peak


async def clicks():
    async with running("benchmarks.floor") as bare, real_bot() as crowd:
        child = await settle(crowd)
        print(f"At rest: {crowd.megabytes:.1f} MB, floor {bare.megabytes:.1f} MB")
        print(f"  the process that checked the kernels: {child:.0f} MB")
        for each in (bare, crowd):
            await each.flat_out(lambda elapsed: elapsed > 2)
        for label, load in LOADS.items():
            used = {bare: Counter(), crowd: Counter()}
            for _ in range(TURNS):  # They take turns, because the machine's speed drifts.
                for each in used:
                    used[each] += await cpu_used(each, load)
            floor, ours = (1e6 * total["cpu"] / total["interactions"] for total in used.values())
            print(f"CPU {label}: {ours:.0f} µs, floor {floor:.0f} µs, {ours / floor:.2f} times")
        print(
            f"After {crowd.interactions:,} interactions on 3×3: {crowd.megabytes:.0f} MB,"
            f" floor {bare.megabytes:.0f} MB"
        )
        await watch(crowd, "while Numba loads for one person", [], warm_up(crowd.discord))
        print(f"After a move on each large board: {crowd.megabytes:.0f} MB")


async def boards():
    """The whole crowd arrives at once: first before Numba is loaded, and again as a baseline."""
    async with real_bot() as crowd:
        await settle(crowd)
        hogs = HOGS["boards"]
        cold = await watch(crowd, "while Numba loads for a crowd", hogs, asyncio.sleep(LOADING))
        warm = await watch(crowd, "beside that crowd afterwards", hogs, asyncio.sleep(SECONDS))
        assert not crowd.process.children(), "Their memory would have to be counted."
        print(f"Peak, with all boards: {max(cold, warm):.0f} MB")


PARTS = {"clicks": clicks, "boards": boards}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    only = parser.parse_args().only
    subprocess.run(
        [sys.executable, "-m", "engine.worker", "0", "warm"], check=True, capture_output=True
    )
    gc.freeze()
    for part in [only] if only else PARTS:
        asyncio.run(PARTS[part]())
