"""5×5: `master` and its solver in early positions, checked by the tests' plain alpha-beta."""

import random
import time

import numpy as np

from benchmarks.measure import seconds, spread
from engine import Board, SelfPlayLog, choose_move
from engine.variants import BY_KEY
from engine.variants.five import exact
from tests import plain_solver

POSITIONS = {2: 20, 3: 30, 4: 50, 5: 70, 6: 70}
"""This is how many to try, by their number of marks."""


def main():
    rng, log = random.Random(1), SelfPlayLog.generate(50_000, seed=1, size=5)
    BY_KEY["5x5"].warm()
    plain_solver.value(Board.from_moves(range(0, 16, 2), 5))
    for marks, count in POSITIONS.items():
        ours, theirs, wrong, mistakes = [], [], 0, 0
        for _ in range(count):
            board = Board.from_moves(rng.sample(range(25), marks), 5)
            ours.append(seconds(exact.move_values, board))
            start = time.perf_counter()
            truth = plain_solver.value(board)
            theirs.append(time.perf_counter() - start)
            wrong += np.sign(max(exact.move_values(board).values())) != truth
            mistakes += -plain_solver.value(board.play(choose_move(board, log).move)) != truth
        print(
            f"{count} positions of {marks} marks: {wrong} wrong values, {mistakes} mistakes;"
            f" ours, for every move: {spread(ours)}; plain, for the position: {spread(theirs)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
