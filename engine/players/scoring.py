"""The last step of levels `easy` to `master`, on both boards: train, and take the best output.

A move's value is above 0 for a forced win and below it for a forced loss. The sooner the win or
the later the loss, the higher it is. A move that the log lacks has no value.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from engine.board import Board
from engine.decision import Basis, Candidate, Decision, tags
from engine.network import Recipe, Trainer

RECIPE = Recipe(hidden=4, max_epochs=150, error_goal=2e-6)
STUCK = 0.1
"""A network that misses a target by this much is stuck, as about one in a hundred is on 5×5."""
TRIES = 3


def survivors(board: Board, values: Mapping[int, int]) -> list[int]:
    """The filter: the moves of the best value, or every move if none has one."""
    best = max(values.values(), default=None)
    return [cell for cell in board.free if values.get(cell) == best]


def decide(
    board: Board,
    values: Mapping[int, int],
    tally: Sequence[Sequence[int]],
    rates: Sequence[float],
    trainer: Trainer,
) -> Decision:
    """By cell, `tally` is the games won, drawn and lost, and `rates` a promise from 0 to 1."""
    kept = survivors(board, values)
    # One input for each move that is left. The targets keep clear of 0 and 1, where the sigmoid
    # is flat. Equal targets come out a hair apart, by the starting weights: that varies the play.
    inputs = np.eye(len(kept))
    targets = [0.1 + 0.8 * rates[cell] for cell in kept if cell in values]
    for _ in range(TRIES):
        outputs = trainer.fit(inputs[: len(targets)], targets, RECIPE).run(inputs)
        if all(abs(got - wanted) < STUCK for got, wanted in zip(outputs, targets, strict=False)):
            break
    scores = dict(zip(kept, outputs, strict=True))

    best, free = max(values.values(), default=0), board.free
    candidates = (
        Candidate(cell, won, drawn, lost, _tags(values.get(cell), best), scores.get(cell))
        for cell, (won, drawn, lost) in enumerate(tally)
        if cell in free
    )
    return Decision.by_score(candidates, Basis.NETWORK if values else Basis.UNTRAINED)


@cache
def _tags(value: int | None, best: int) -> frozenset[str]:
    if value is None:
        return tags(unseen=True)
    return tags(
        winning=value > 0,
        losing=value < 0,
        slower=0 < value < best,
        unacceptable=value < best and value <= 0,
    )
