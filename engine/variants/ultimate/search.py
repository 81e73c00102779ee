"""Best-first minimax: grow the tree where it looks best, and let the network judge each new leaf.

Each step walks down from the root, adds all the moves of the leaf that it reaches, and carries
their values back up. A bonus for little-tried moves keeps the search from trusting a first look.
"""

import numpy as np
from numpy.typing import NDArray

from engine.kernels import inline, kernel
from engine.learning.taught import Weights
from engine.variants.ultimate import network, state
from engine.variants.ultimate.state import CLOSED, SIDE, State
from engine.variants.ultimate.weights import HIDDEN

NODE = np.dtype(
    [
        ("value", np.float32),  # This is for the side that made the node's move.
        ("draw", np.float32),  # This is the chance of a draw.
        ("visits", np.float32),
        ("first", np.int32),  # A node's children lie together, starting here.
        ("children", np.int8),
        ("move", np.int8),
        ("proved", np.bool_),
    ],
    align=True,
)
Tree = NDArray[np.void]

WIN = 2.0
"""A proved win is worth this, less a little for each ply, so it outranks any estimate."""
PER_PLY = 0.01
TRUST = 0.5
"""A node's value moves this far toward its best child's, so one lucky leaf cannot carry it."""
_CERTAIN = 100
"""This lifts a proved result clear of any noise."""
DOUBT = 0.1
"""When a move is chosen, one that was tried only once is worth this much less than it seems."""


@kernel
def search(
    weights: Weights, root: State, work: int, curiosity: float, ambition: float, breadth: float
) -> Tree:
    """The tree, once the work is done or the result is proved. Node 0 is the root.

    Judging a position is one unit of work, and so is a step down the tree. A draw counts as
    `ambition` below even for the side to move at the root, and as much above for the other.
    `Effort` explains the rest.
    """
    tree = np.empty(work + 82, NODE)
    _set(tree, 0, 0, 0.0, 0.0, False)
    here, after, moves = root.copy(), root.copy(), np.empty(81, np.int8)
    known, sums = np.empty(HIDDEN, np.int16), np.empty(HIDDEN, np.int16)
    rows, path = np.empty(network.MOST_ROWS + 1, np.int16), np.zeros(82, np.int32)
    size = 1
    while work > 0 and not tree[0]["proved"]:
        state.copy(root, here)
        depth = 0
        while tree[path[depth]]["children"]:
            path[depth + 1] = _most_promising(tree, path[depth], curiosity, breadth)
            depth += 1
            state.play(here, tree[path[depth]]["move"])

        leaf = tree[path[depth]]
        leaf["first"], leaf["children"] = size, state.list_moves(here, moves)
        work -= depth + leaf["children"]
        worth_of_a_draw = ambition if depth % 2 else -ambition
        network.add_up(weights, here, 1 - here[SIDE], rows, known)
        for place in range(leaf["children"]):
            move = moves[place]
            state.copy(here, after)
            state.play(after, move)
            if state.is_won(after):
                _set(tree, size, move, WIN - PER_PLY * depth, 0.0, True)
            elif state.is_over(after):
                _set(tree, size, move, worth_of_a_draw, 1.0, True)
            else:
                if after[CLOSED] == here[CLOSED]:
                    network.add_move(weights, here, after, move // 9, known, sums)
                else:
                    network.add_up(weights, after, after[SIDE], rows, sums)
                theirs, draw = network.judge(weights, after, sums)
                value = min(max(worth_of_a_draw * draw - theirs, -1), 1)
                _set(tree, size, move, value, draw, False)
            size += 1

        for step in range(depth, -1, -1):
            _back_up(tree, path[step], TRUST if step else 1.0)
    return tree[:size]


@inline
def _set(tree: Tree, index: int, move: int, value: float, draw: float, proved: bool) -> None:
    node = tree[index]
    node["move"], node["value"], node["draw"], node["proved"] = move, value, draw, proved
    node["visits"], node["first"], node["children"] = 1, 0, 0


@inline
def _most_promising(tree: Tree, index: int, curiosity: float, breadth: float) -> int:
    node = tree[index]
    bonus = np.float32(curiosity) * np.sqrt(np.log(node["visits"]))
    neglect = np.float32(breadth) * np.sqrt(node["visits"])
    best, most = 0, np.float32(-np.inf)
    for place in range(node["first"], node["first"] + node["children"]):
        child = tree[place]
        promise = child["value"] + bonus / np.sqrt(child["visits"]) + neglect / child["visits"]
        if promise > most and not child["proved"]:
            best, most = place, promise
    return best


@inline
def _back_up(tree: Tree, index: int, trust: float) -> None:
    node = tree[index]
    best, draw, all_proved = np.float32(-np.inf), np.float32(0), True
    for place in range(node["first"], node["first"] + node["children"]):
        child = tree[place]
        if child["value"] > best:
            best, draw = child["value"], child["draw"]
        all_proved &= child["proved"]
    node["visits"] += 1
    node["proved"] = all_proved or best > 1
    if node["proved"]:
        node["value"], node["draw"] = -best, draw
    else:
        node["value"] += trust * (-best - node["value"])
        node["draw"] += trust * (draw - node["draw"])


@kernel
def pick(tree: Tree, index: int, noise: float, rng: np.random.Generator) -> int:
    """The child to play. `noise` blurs the estimates, but never hides a proved win or loss."""
    best, most = 0, -np.inf
    for place in range(tree[index]["first"], tree[index]["first"] + tree[index]["children"]):
        child = tree[place]
        worth = child["value"]
        if abs(worth) <= 1:
            doubt = 0.0 if child["proved"] else DOUBT / np.sqrt(child["visits"])
            worth += noise * rng.normal() - doubt
        else:
            worth *= _CERTAIN
        if worth > most:
            best, most = place, worth
    return best
