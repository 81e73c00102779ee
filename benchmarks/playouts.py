"""The baseline for Ultimate: our own search, with random playouts in place of the network.

It is the same code, with the same proofs and rules. Only the judge of a leaf differs.
"""

import time
from functools import cache
from types import FunctionType, ModuleType

import numba
import numpy as np

from engine.position import other
from engine.variants.ultimate import network, path, search, state, weights
from engine.variants.ultimate.state import LENGTH, SIDE, state_of

PLAYOUTS = 16


@numba.njit
def _no_sums(*_):
    pass


@numba.njit
def _play_out(_, here, scratch):
    total, draws, end, moves = 0, 0, scratch[:LENGTH], scratch[LENGTH:]
    for _ in range(PLAYOUTS):
        state.copy(here, end)
        while not state.is_over(end):
            state.play(end, moves[int(np.random.random() * state.list_moves(end, moves))])
        total += (-1 if end[SIDE] == here[SIDE] else 1) * state.is_won(end)
        draws += not state.is_won(end)
    return total / (PLAYOUTS + 1), draws / PLAYOUTS  # The extra game tempers a lucky playout.


def _rebuilt(module, **replaced):
    """The module's names, with its kernels made again so that they use these."""
    names = vars(module) | replaced
    for name, kernel in vars(module).items():
        if hasattr(kernel, "py_func") and kernel.__module__ == module.__name__:
            options = {key: value for key, value in kernel.targetoptions.items() if value}
            names[name] = numba.jit(**options)(FunctionType(kernel.py_func.__code__, names))
    return names


@cache
def _search():
    judge = ModuleType("judge")
    vars(judge).update(vars(network), add_up=_no_sums, add_move=_no_sums, judge=_play_out)
    walking = _rebuilt(path, network=judge)
    return _rebuilt(search, **{name: walking[name] for name in ("begin", "enter", "look")})[
        "search"
    ]


class Player:
    """Sizes each search so as to use as much CPU as its opponent has so far."""

    def __init__(self, _seed):
        self.mind, self.speed = search.mind_of(weights.shipped().weights), 100_000
        _search()(self.mind, state.start(), 1, 0, 0.0)

    def __call__(self, game):
        turn = game.position.turn
        own, theirs = ([t.cpu for t in game.timings[side]] for side in (turn, other(turn)))
        allowed = max(sum(theirs) - sum(own), max(theirs[-2:], default=0.2))
        return self.choose(game.position, allowed)

    def choose(self, board, seconds):
        start, work = time.process_time(), max(int(self.speed * seconds), 100)
        best = _search()(self.mind, state_of(board), work, 0, 0.0)[0]
        if self.mind.path["work"] <= 0:
            self.speed = work / (time.process_time() - start)
        return int(best["move"])
