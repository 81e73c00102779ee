"""The baseline for Ultimate: our own search, with random playouts in place of the network.

It is the same code, with the same proofs and rules. Only the judge of a leaf differs.
"""

import time
from types import FunctionType, ModuleType

import numba
import numpy as np

from engine.position import other
from engine.variants.ultimate import network, search, state
from engine.variants.ultimate.levels import EFFORT
from engine.variants.ultimate.player import checked_pick
from engine.variants.ultimate.state import LENGTH, SIDE, state_of

PLAYOUTS, CURIOSITY = 16, 0.3
"""These did best of four settings, in short matches."""


@numba.njit
def _no_sums(*_):
    pass


@numba.njit(inline="always")
def _play_out(room, here, scratch):
    """In place of the weights it gets the number of playouts, and room for the moves."""
    total, draws, end, moves = 0, 0, scratch[:LENGTH], room[1:]
    for _ in range(room[0]):
        state.copy(here, end)
        while not state.is_over(end):
            state.play(end, moves[int(np.random.random() * state.list_moves(end, moves))])
        total += (-1 if end[SIDE] == here[SIDE] else 1) * state.is_won(end)
        draws += not state.is_won(end)
    return total / (room[0] + 1), draws / room[0]  # The extra game tempers a lucky playout.


_judge = ModuleType("judge")
vars(_judge).update(
    MOST_ROWS=network.MOST_ROWS, add_up=_no_sums, add_move=_no_sums, judge=_play_out
)
_search = numba.njit(error_model="numpy", fastmath={"reassoc", "nsz"})(
    FunctionType(search.search.py_func.__code__, vars(search) | {"network": _judge})
)


class Player:
    """Sizes each search so as to use as much CPU as its opponent has so far."""

    def __init__(self, seed, playouts=PLAYOUTS, curiosity=CURIOSITY):
        self.rng, self.curiosity = np.random.default_rng(seed), curiosity
        self.room = np.full(82, playouts, np.int8)
        self.speed = 100_000
        _search(self.room, state.start(), 1, curiosity, 0.0, 0.0)

    def __call__(self, game):
        turn = game.position.turn
        own, theirs = ([t.cpu for t in game.timings[side]] for side in (turn, other(turn)))
        allowed = max(sum(theirs) - sum(own), max(theirs[-2:], default=0.2))
        return self.choose(game.position, allowed)

    def choose(self, board, seconds):
        start, work = time.process_time(), max(int(self.speed * seconds), 100)
        tree = _search(
            self.room, state_of(board), work, self.curiosity, 0.0, EFFORT["master"].breadth
        )
        if not tree[0]["proved"]:
            self.speed = work / (time.process_time() - start)
        return int(tree[checked_pick(board, tree, EFFORT["master"], self.rng)]["move"])
