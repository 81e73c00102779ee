"""5×5 strength: against OpenSpiel's MCTS, without each part in turn, and level against level.

Sides alternate and a draw counts half. Intervals are 95%, from the spread of the results.
"""

import argparse
from contextlib import ExitStack
from itertools import pairwise
from unittest.mock import patch

import numpy as np

from benchmarks.measure import outcome, spread
from benchmarks.players import mcts, on_several_logs
from engine import match
from engine.arena.game import Player
from engine.learning import scoring
from engine.position import other
from engine.variants.five import exact
from engine.variants.five import player as five_player
from engine.variants.five.model import FeatureModel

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


def player(name):
    """`name` is a level, an ablation of master, or a number of MCTS simulations."""
    if isinstance(name, int):
        return mcts("5x5", name)
    if name not in ABLATIONS:
        return on_several_logs("5x5", name)

    def make(seed):
        master = on_several_logs("5x5", "master").make(seed)

        def move(game):
            with ExitStack() as stack:
                for change in ABLATIONS[name]():
                    stack.enter_context(change)
                return master(game)

        return move

    return Player(name, make)


def report(ours, theirs, games, cores):
    result = match(player(ours), player(theirs), "5x5", games, FIRST_SEED, cores=cores)
    times = [timing.seconds for timing in result.timings[0]]
    firsts = [game.timings[other(game.side)][0].seconds for game in result.games]
    print(
        f"{ours} against {theirs}: {outcome(result)};"
        f" {spread(times)}; their first move {1000 * np.median(firsts):.0f} ms",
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
    for name in arguments.matches:
        for ours, theirs, games in MATCHES[name]:
            report(ours, theirs, games, arguments.cores)


if __name__ == "__main__":
    main()
