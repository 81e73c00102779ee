"""How quickly level `auto` finds a newcomer's strength, and how even the games are afterwards.

Each simulated person starts with no rating and plays on alternate sides, as Rematch has them.
A kind of player's true rating is the one that explains all their games after the first ten.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from benchmarks.measure import score
from benchmarks.players import BEGINNER, mcts, on_several_logs
from bot.features.solo.rules import Skill
from engine import match
from engine.rating import expected_score
from engine.variants import BY_KEY

FIRST_GAMES, NEAR = 10, 150
FIRST_SEED = 6_000_000
PEOPLE = {
    "3x3": ["random", "beginner", "mcts 10", "hard", "mcts 100"],
    "5x5": ["random", "beginner", "mcts 100", "hard", "mcts 1000"],
    "ultimate": ["random", "beginner", "mcts 200", "mcts 1000", 1800],
}
"""A level or a number is the dial. `mcts` is OpenSpiel's, with that many simulations."""


def person(key, kind):
    if str(kind).startswith("mcts"):
        return mcts(key, int(kind.split()[1]))
    return {"beginner": BEGINNER, "random": "random"}.get(kind) or on_several_logs(key, kind)


def points_in(key, kind, strength, seed):
    """A match of one game, in which the person is X if the seed is even."""
    ours, ai = person(key, kind), on_several_logs(key, strength)
    if seed % 2:
        return 1 - match(ai, ours, key, games=1, seed=seed).score
    return match(ours, ai, key, games=1, seed=seed).score


def career(key, kind, games, number):
    """For each game: the AI's rating, the person's points, and their rating afterwards."""
    variant, skill, rows = BY_KEY[key], Skill(), []
    for seed in range(FIRST_SEED + 1000 * number, FIRST_SEED + 1000 * number + games):
        strength = skill.opponent(variant)
        points = points_in(key, kind, strength, seed)
        skill = skill.after(points, strength, variant)
        rows.append((strength, points, skill.points))
    return rows


def report(kind, careers):
    against, points, _ = careers[:, FIRST_GAMES:].reshape(-1, 3).T
    true = min(range(3000), key=lambda r: abs(expected_score(r, against).sum() - points.sum()))
    errors = abs(careers[:, FIRST_GAMES - 1, 2] - true)
    later = careers[:, FIRST_GAMES:, 1].mean(axis=1)
    print(
        f"  {kind}: true rating {true}. After {FIRST_GAMES} games: off by {np.median(errors):.0f}"
        f" at the median, and {sum(errors <= NEAR)} of {len(errors)} within {NEAR}."
        f" Score from then on: {score(later)}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="+", choices=PEOPLE)
    parser.add_argument("--people", type=int, default=20, help="of each kind")
    parser.add_argument("--games", type=int, default=30, help="for each person")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for key in options.boards:
            print(f"{key}, where master is {BY_KEY[key].ratings['master']}")
            for kind in PEOPLE[key]:
                play = partial(career, key, kind, options.games)
                report(kind, np.array(list(pool.map(play, range(options.people)))))


if __name__ == "__main__":
    main()
