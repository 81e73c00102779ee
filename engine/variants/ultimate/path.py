"""The line of play that a search is on, and the network's view of each position along it.

All that a search works on lies in records. Numba counts references to an array each time that it
is passed, which would cost as much as the network does, but it counts none to a record.
"""

import numpy as np

from engine.kernels import inline, kernel
from engine.variants.ultimate import network, state
from engine.variants.ultimate.state import LENGTH, SIDE, State
from engine.variants.ultimate.weights import HIDDEN, ROWS

PLIES = 82
PATH = np.dtype(
    [
        ("weights", np.int16, (ROWS, HIDDEN)),
        ("sums", np.int16, (PLIES, 2, HIDDEN)),  # They are kept as each side sees them.
        ("states", np.int16, (PLIES, LENGTH)),
        ("moves", np.int8, (PLIES, 81)),
        ("values", np.float32, (PLIES, 81)),  # This is the first look at each of those moves.
        ("draws", np.float32, (PLIES, 81)),
        ("ambition", np.float32),
        ("work", np.int64),  # This is how much is left.
    ],
    align=True,
)
Path = np.void

WIN = 2.0
"""A proved win is worth this, less a little for each ply, so it outranks any estimate."""
PER_PLY = 0.01


@inline
def begin(path: Path, root: State) -> None:
    state.copy(root, path["states"][0])
    rows = np.empty(network.MOST_ROWS + 1, np.int16)
    for side in range(2):
        network.add_up(path["weights"], root, side, rows, path["sums"][0, side])


@kernel
def look(path: Path, ply: int, move: int) -> tuple[float, float]:
    """A move's value for the side that makes it, and the chance of a draw, with no search."""
    after = _play(path, ply, move)
    worth_of_a_draw = path["ambition"] if ply % 2 else -path["ambition"]
    if state.is_won(after):
        return WIN - PER_PLY * ply, 0.0
    if state.is_over(after):
        return worth_of_a_draw, 1.0
    _update(path, ply, move, 1 - path["states"][ply, SIDE])
    theirs, draw = network.judge(path["weights"], after, path["sums"][ply + 1, after[SIDE]])
    return min(max(worth_of_a_draw * draw - theirs, -1), 1), draw


@kernel
def enter(path: Path, ply: int, move: int) -> bool:
    """Make the position after this move the next on the path. Gives whether the game goes on."""
    if state.is_over(_play(path, ply, move)):
        return False
    for side in range(2):
        _update(path, ply, move, side)
    return True


@inline
def _play(path: Path, ply: int, move: int) -> State:
    path["work"] -= 1
    after: State = path["states"][ply + 1]
    state.copy(path["states"][ply], after)
    state.play(after, move)
    return after


@kernel
def _update(path: Path, ply: int, move: int, side: int) -> None:
    states, sums = path["states"], path["sums"]
    before, after = states[ply], states[ply + 1]
    network.add_move(
        path["weights"], before, after, move, side, sums[ply, side], sums[ply + 1, side]
    )
