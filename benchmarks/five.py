"""5×5 strength: against OpenSpiel's MCTS, without each part in turn, and level against level.

Sides alternate and a draw counts half. Intervals are 95%, from the spread of the results.
"""

import argparse
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pyspiel

from benchmarks.measure import score, spread, tally
from engine import Board, SelfPlayLog, choose_move
from engine.learning import scoring
from engine.play import model_of
from engine.variants import BY_KEY
from engine.variants.five import exact
from engine.variants.five import player as five_player
from engine.variants.five.model import FeatureModel

GAME = pyspiel.load_game("mnk(m=5,n=5,k=4)")
LOGS = 5
FIRST_SEED = 1_000_000
"""The constants were tuned on games with lower seeds."""


class Unlearned:
    """Stands in for both networks: every position looks alike, and a score is its raw target."""

    def fit(self, inputs, targets, recipe):
        self.targets = list(targets)
        return self

    def run(self, inputs):
        return self.targets


def without_log_or_network():
    """No reply looks better than another, so it looks for a trap behind every one."""
    yield patch.object(FeatureModel, "appeal", lambda self, mine, *_: np.full(len(mine), 0.5))
    yield patch.object(five_player, "decide", lambda *a: scoring.decide(*a[:-1], Unlearned()))


def without_filter():
    """It still takes a win in hand, and the fresh games still block; nothing else is read."""
    yield patch.object(exact, "plies_to_end", lambda mine, *_, **__: np.zeros(len(mine), int))


ABLATIONS = {"no log or network": without_log_or_network, "no filter": without_filter}


@cache
def log(number):
    return SelfPlayLog.generate(50_000, seed=10 + number, size=5)


def log_for(seed):
    return log(seed // 2 % LOGS)


def player(name, seed):
    """`name` is a level, an ablation of master, or a number of MCTS simulations."""
    if isinstance(name, int):
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        mcts = pyspiel.MCTSBot(GAME, rollouts, 2, name, 1000, True, seed, False)
        return lambda board, state: mcts.step(state)

    def move(board, state):
        with ExitStack() as stack:
            for change in ABLATIONS.get(name, tuple)():
                stack.enter_context(change)
            return choose_move(
                board, log_for(seed), "master" if name in ABLATIONS else name, seed
            ).move

    return move


def game(ours, theirs, seed):
    model_of(log_for(seed))  # Learning and compiling must not be on the clock of the first move.
    BY_KEY["5x5"].warm()
    side, board, state = "XO"[seed % 2], Board(5), GAME.new_initial_state()
    players = {True: player(ours, seed), False: player(theirs, seed)}
    times = defaultdict(list)
    while not board.is_over:
        start = time.perf_counter()
        cell = players[board.turn == side](board, state)
        times[board.turn == side].append(time.perf_counter() - start)
        board = board.play(cell)
        state.apply_action(cell)
    return {side: 1, None: 0.5}.get(board.winner, 0), times[True], times[False][0]


def match(pool, ours, theirs, games):
    seeds = range(FIRST_SEED, FIRST_SEED + games)
    scores, times, firsts = zip(*pool.map(partial(game, ours, theirs), seeds), strict=True)
    print(
        f"{ours} against {theirs}: {score(scores)} ({tally(scores)});"
        f" {spread(np.concatenate(times))}; their first move {1000 * np.median(firsts):.0f} ms",
        flush=True,
    )


MATCHES = {
    "master": [("master", 1_000, 2000), ("master", 10_000, 200)],
    "parts": [
        ("no log or network", 1_000, 300),
        ("no filter", 1_000, 100),
    ],
    "levels": [(upper, lower, 150) for lower, upper in pairwise(five_player.EFFORT)],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="+", choices=MATCHES)
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.cores) as pool:
        for name in arguments.matches:
            for ours, theirs, games in MATCHES[name]:
                match(pool, ours, theirs, games)


if __name__ == "__main__":
    main()
