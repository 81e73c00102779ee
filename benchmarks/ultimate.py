"""Ultimate's strength: against OpenSpiel's MCTS, without its network, and level against level.

Each opening is two random moves, and is played from both sides. An interval is over those pairs.
"""

import argparse
import random
import time
from itertools import pairwise

import numpy as np

from benchmarks import playouts
from benchmarks.measure import outcome, spread
from benchmarks.players import mcts
from engine import UltimateBoard, match
from engine.arena.game import Game, Player
from engine.variants import BY_KEY
from engine.variants.ultimate.levels import EFFORT
from engine.variants.ultimate.player import choose
from engine.variants.ultimate.search import mind_of, search
from engine.variants.ultimate.state import state_of

ULTIMATE = BY_KEY["ultimate"]
OPENING = 2
FIRST_SEED = 2_000_000
"""The constants were tuned on games with lower seeds."""


def with_four_times_the_work(seed):
    ULTIMATE.warm()
    effort = EFFORT["master"]._replace(work=4 * EFFORT["master"].work)
    rng = np.random.default_rng(seed)
    return lambda game: choose(game.position, ULTIMATE.shipped(), effort, rng).move


def player(name):
    """`name` is a level, "playouts", "fourfold", or OpenSpiel's simulations for each action."""
    if name == "fourfold":
        return Player(name, with_four_times_the_work)
    if name == "playouts":
        return Player(name, playouts.Player)
    return name if name in EFFORT else mcts("ultimate", name)


def report(ours, theirs, games, cores):
    players = player(ours), player(theirs)
    result = match(*players, "ultimate", games, FIRST_SEED, opening=OPENING, cores=cores)
    our_times, their_times = ([timing.cpu for timing in side] for side in result.timings)
    print(
        f"{ours} against {theirs}: {outcome(result)}; {spread(our_times)};"
        f" mean {1000 * np.mean(our_times):.1f} ms, theirs {1000 * np.mean(their_times):.1f} ms",
        flush=True,
    )


def speed():
    rng, boards = random.Random(1), []
    for plies in range(0, 30, 3):
        board = UltimateBoard()
        for _ in range(plies):
            board = board.play(rng.choice(board.legal_moves))
        boards.append(board)
    ULTIMATE.warm()
    mind, work = mind_of(ULTIMATE.shipped().weights), EFFORT["master"].work
    start, tried = time.process_time(), 0
    for board in boards:
        search(mind, state_of(board), work, 0, 0.0)
        tried += work - mind.path["work"]
    print(f"Moves tried a second: {tried / (time.process_time() - start):,.0f}")
    theirs, start = player(10_000).make(1), time.process_time()
    theirs(Game(UltimateBoard()))
    print(f"OpenSpiel's simulations a second: {20_000 / (time.process_time() - start):,.0f}")


MATCHES = {
    "mcts": [("master", 10_000, 100)],
    "playouts": [("master", "playouts", 40)],
    "work": [("fourfold", "master", 150)],
    "levels": [
        ("easy", 30, 600),
        *((upper, lower, 40 if upper == "master" else 400) for lower, upper in pairwise(EFFORT)),
    ],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="+", choices=[*MATCHES, "speed"])
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    for name in arguments.matches:
        if name == "speed":
            speed()
        for ours, theirs, games in MATCHES.get(name, []):
            report(ours, theirs, games, arguments.cores)


if __name__ == "__main__":
    main()
