"""Alpha-beta search, one ply deeper at a time, until the work is done.

The network judges the positions where it stops. Its first look at each move also decides the
order of the moves, and how deep each is followed, so the search is told nothing of strategy.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.kernels import inline, kernel
from engine.learning.taught import Weights
from engine.variants.ultimate import state
from engine.variants.ultimate.path import PATH, PLIES, WIN, Path, begin, enter, look
from engine.variants.ultimate.state import State
from engine.variants.ultimate.table import TABLE, place_of

OPTION = np.dtype(
    [
        ("value", np.float32),  # This is for the side that makes the move.
        ("draw", np.float32),  # This is the chance of a draw.
        ("move", np.int8),
        ("rejected", np.bool_),  # It was followed only until it proved worse than another.
    ],
    align=True,
)
Options = NDArray[np.void]

PLIES_PER_GAP, PLIES_PER_RANK = 5.0, 0.5
"""A move is first tried this much less deep for looking worse than the best, and for its rank."""
SWING, SWING_PER_PLY = 0.25, 0.1
"""A search is taken to change a first look by at most this. One that cannot matter is skipped."""
CLOSE = 0.006
"""A move within this of the best is not rejected, so that a little noise can vary the games."""
_LOG = np.log(np.arange(1, 82))
_NARROW = 0.0001
_ENDLESS = 2 * WIN
_CERTAIN = 100
"""This lifts a proved result clear of any noise."""


class Mind(NamedTuple):
    """A network, with the room that it needs for one search at a time."""

    path: Path
    table: np.void


def mind_of(weights: Weights) -> Mind:
    path = np.zeros(1, PATH)[0]
    path["weights"] = weights
    return Mind(path, np.zeros(1, TABLE)[0])


@kernel
def search(mind: Mind, root: State, work: int, survey: int, ambition: float) -> Options:
    """What each legal move is worth, best first, once the work is done or a win or loss proved.

    Each move that is tried is one unit of work. For the first `survey` units every move gets an
    exact value, and after that only the best. A draw counts as `ambition` below even for the side
    to move, and as much above for the other.
    """
    path, table = mind
    path["work"], path["ambition"] = work, ambition
    table["checks"][:] = 0
    begin(path, root)
    ply = int(np.int64(0))  # For a plain 0, Numba would compile the search a second time.
    options = np.empty(_look_at_all(path, ply), OPTION)
    for place, option in enumerate(options):
        option["move"], option["rejected"] = path["moves"][0, place], False
        option["value"], option["draw"] = path["values"][0, place], path["draws"][0, place]
    for depth in range(2, PLIES):
        options = _ranked(options)
        if path["work"] <= 0 or abs(options[0]["value"]) > 1:
            break
        _deepen(path, table, options, ply, float(depth), work - path["work"] < survey)
    return _ranked(options)


@kernel
def _ranked(options: Options) -> Options:
    """The best come first, and those that were rejected come before only the lost."""
    worths, ranked = np.empty(len(options)), np.empty_like(options)
    for place, option in enumerate(options):
        worths[place] = _worth(option)
    for rank in range(len(options)):
        best = np.argmax(worths)
        ranked[rank], worths[best] = options[best], -np.inf
    return ranked


@inline
def _worth(option: np.void) -> float:
    value = float(option["value"])
    return value * _CERTAIN if abs(value) > 1 else value - _ENDLESS * bool(option["rejected"])


@inline
def _deepen(
    path: Path, table: np.void, options: Options, ply: int, depth: float, is_survey: bool
) -> None:
    """One more pass over the moves, best first. Whatever it finishes in time counts."""
    best = top = -_ENDLESS
    for rank, option in enumerate(options):
        move = int(option["move"])
        value, draw = look(path, ply, move)
        top, least = max(top, value), -_ENDLESS if is_survey or not rank else best - CLOSE
        if enter(path, ply, move):
            if least > -_ENDLESS:
                shallow = max(depth - 1 - _reduction(top - value, rank), 1)
                value, draw = _reply(path, table, ply, shallow, least, least + _NARROW)
            if value > least:
                value, draw = _reply(path, table, ply, depth - 1, least, _ENDLESS)
        if path["work"] < 0:
            return
        if not (rank or is_survey):
            for other in options:
                other["rejected"] = True  # Until its turn, its old value does not compare.
        option["rejected"], best = value <= least, max(best, value)
        if value > least or value < option["value"]:
            option["value"], option["draw"] = value, draw


@kernel
def _best(
    path: Path, table: np.void, ply: int, depth: float, alpha: float, beta: float
) -> tuple[float, float]:
    """The position's value for the side to move, and the chance of a draw.

    A value of `alpha` or less is only an upper bound, and one of `beta` or more a lower bound.
    """
    slot, check = place_of(path["states"][ply], ply)
    hint = table["moves"][slot] if table["checks"][slot] == check else -1
    if hint >= 0 and table["depths"][slot] >= depth:
        if table["at_least"][slot] >= beta:
            return float(table["at_least"][slot]), float(table["draws"][slot])
        if table["at_most"][slot] <= alpha:
            return float(table["at_most"][slot]), float(table["draws"][slot])

    count, seen = _list_moves(path, ply, hint), 0
    deeper = depth - (count > 1)  # A forced move costs no depth.
    swing = SWING + SWING_PER_PLY * deeper
    best, best_draw, best_move, top = -_ENDLESS, 0.0, hint, -_ENDLESS
    for rank in range(count):
        if rank == seen:  # Looking at the rest may be needless, if one move settles it.
            seen = rank + 1 if deeper <= 0 or (rank == 0 and hint >= 0) else count
            top = max(top, _look_at(path, ply, rank, seen))
        move, value, draw = _take_best(path, ply, rank, seen)
        least = max(alpha, best)
        if deeper > 0 and least - swing < value < beta + swing:
            shallow = deeper - _reduction(top - value, rank) if rank else deeper
            if (shallow > 0 or value > least) and enter(path, ply, move):
                if rank and shallow > 0:
                    value, draw = _reply(path, table, ply, shallow, least, least + _NARROW)
                if not rank or value > least:
                    value, draw = _reply(path, table, ply, deeper, least, beta)
                if path["work"] < 0:
                    return 0.0, 0.0
        if value > best:
            best, best_draw = value, draw
            best_move = move if value > alpha or hint < 0 else hint
            if best >= beta:
                break

    if hint >= 0 or not table["checks"][slot] or table["depths"][slot] <= depth:
        table["checks"][slot], table["depths"][slot] = check, depth
        table["moves"][slot], table["draws"][slot] = best_move, best_draw
        table["at_least"][slot] = best if best > alpha else -_ENDLESS
        table["at_most"][slot] = best if best < beta else _ENDLESS
    return best, best_draw


@inline
def _reply(
    path: Path, table: np.void, ply: int, depth: float, alpha: float, beta: float
) -> tuple[float, float]:
    """What the move that was just entered is worth, after the other side's best reply."""
    theirs, draw = _best(path, table, ply + 1, depth, -beta, -alpha)
    return -theirs, draw


@inline
def _reduction(gap: float, rank: int) -> float:
    return PLIES_PER_GAP * gap + PLIES_PER_RANK * float(_LOG[rank])


@inline
def _list_moves(path: Path, ply: int, first: int) -> int:
    moves = path["moves"][ply]
    count = state.list_moves(path["states"][ply], moves)
    for place in range(count):
        if moves[place] == first:
            moves[0], moves[place] = moves[place], moves[0]
    return count


@inline
def _look_at_all(path: Path, ply: int) -> int:
    count = _list_moves(path, ply, -1)
    _look_at(path, ply, 0, count)
    return count


@inline
def _look_at(path: Path, ply: int, start: int, end: int) -> float:
    """Take a first look at these of the listed moves. Gives the best value among them."""
    top = -_ENDLESS
    for place in range(start, end):
        value, draw = look(path, ply, int(path["moves"][ply, place]))
        path["values"][ply, place], path["draws"][ply, place] = value, draw
        top = max(top, value)
    return top


@inline
def _take_best(path: Path, ply: int, start: int, end: int) -> tuple[int, float, float]:
    """The best-looking of these moves. The first of them takes its place in the list."""
    moves, values, draws = path["moves"][ply], path["values"][ply], path["draws"][ply]
    best = start
    for place in range(start + 1, end):
        best = place if values[place] > values[best] else best
    taken = int(moves[best]), float(values[best]), float(draws[best])
    moves[best], values[best], draws[best] = moves[start], values[start], draws[start]
    return taken


@kernel
def pick(options: Options, noise: float, rng: np.random.Generator) -> int:
    """The option to play. `noise` blurs the estimates, but never hides a proved win or loss."""
    best, most = 0, -np.inf
    for place, option in enumerate(options):
        worth = _worth(option) + (noise * rng.normal() if abs(option["value"]) <= 1 else 0)
        if worth > most:
            best, most = place, worth
    return best


@kernel
def expected_reply(table: np.void, position: State, ply: int) -> int:
    """The best move that the last search found in this position, or -1."""
    slot, check = place_of(position, ply)
    return int(table["moves"][slot]) if table["checks"][slot] == check else -1
