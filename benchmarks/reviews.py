"""Reviews of the games that a beginner loses: do they say where, and is their move really better?

On Ultimate, the review's own search cannot be the judge. So the game is played out by `hard` on
both sides, after the move that was played and after the better one.
"""

import argparse
import time
from collections import Counter
from itertools import count, cycle, islice

import numpy as np

from benchmarks.measure import score
from benchmarks.players import BEGINNER
from engine import SelfPlayLog, match
from engine.arena.game import Game, play
from engine.arena.players import ours
from engine.evaluation.tactics import with_causes
from engine.position import SIDES
from engine.variants import BY_KEY

OPPONENTS = ("medium", "hard", "master")
OLD_RULE = 0.15
"""The baseline blames only a move that costs this much."""


def lost_games(variant, log, first_seed):
    for seed, level in zip(count(first_seed), cycle(OPPONENTS)):
        ai = ours(variant, level, lambda _: log)
        for game in match(BEGINNER, ai, variant.key, games=2, seed=seed, cores=1).games:
            if game.points == 0:
                yield game.side, game.moves


def played_out(board, side, seed):
    seats = {each: ours(BY_KEY["ultimate"], "hard") for each in SIDES}
    return play(Game(board, side), seats, (seed, seed)).points


def compare(mistakes, playouts):
    played, better = np.array(
        [
            [
                np.mean([played_out(m.board.play(cell), m.board.turn, s) for s in range(playouts)])
                for cell in (m.played, m.better)
            ]
            for m in mistakes
        ]
    ).T
    print(
        f"  played out {playouts} times each: the move played scores {played.mean():.1%} and the"
        f" better one {better.mean():.1%}, a gain of {score(better - played)}. It does better in"
        f" {sum(better > played)}, the same in {sum(better == played)},"
        f" and worse in {sum(better < played)}"
    )


def measure(key, games, playouts, first_seed):
    variant = BY_KEY[key]
    variant.warm()
    log = SelfPlayLog.generate(20_000, seed=1, size=5) if key == "5x5" else None
    named, times, causes, by_old_rule = [], [], Counter(), 0
    for side, moves in islice(lost_games(variant, log, first_seed), games):
        start = time.process_time()
        review = with_causes(variant.review(moves), variant.forced_winner)
        times.append(time.process_time() - start)
        own = [m for m in review.mistakes if m.board.turn == side]
        causes.update(review.causes[m.board.ply].name for m in own)
        by_old_rule += any(review.cost(m)[0] >= OLD_RULE for m in own)
        named += filter(None, [review.turning_point(side)])
    print(f"{variant.name}: {len(named)} of {games} lost games name the move that lost")
    print(f"  CPU time of a review: median {np.median(times):.2f} s, worst {max(times):.2f} s")
    print("  the loser's mistakes:", dict(causes.most_common()))
    if not variant.solved:
        print(f"  baseline: {by_old_rule} have a move that costs {OLD_RULE:.0%} or more")
        compare(named, playouts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=48)
    parser.add_argument("--playouts", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    for key in ("5x5", "ultimate"):
        measure(key, options.games, options.playouts, options.seed)
