"""Forced sequences, read from the rules. Whatever this finds is proved; it does not find all.

A threat has to be blocked at once, so a run of threats can be read to its end. Any other move
is quiet: it leaves the opponent every free cell, and costs that much more to read.
"""

import numpy as np
from numpy.typing import NDArray

from engine.board import Board
from engine.variants.five.bits import (
    CELLS,
    Masks,
    each_cell,
    free,
    open_lines,
    sensible,
    sides,
    threats,
    wins_at,
)

Plies = NDArray[np.int64]

NEVER = 99
"""This stands for "no forced win found". It is more plies than any game has."""
DELAYS = 2
"""The losing side may use this many threats of its own to put off the end."""


def move_values(board: Board, horizon: int = CELLS) -> dict[int, int]:
    """For each free cell: NEVER - n if it wins in n plies, n - NEVER if it loses, or else 0.

    With the whole game as its horizon, it also reads one quiet move for each side.
    """
    mine, theirs = sides(board)
    _, moves = each_cell(free(mine, theirs))
    wins_now = wins_at(mine, theirs) & moves != 0
    mine, theirs = mine | moves, theirs.repeat(len(moves))
    win, loss = np.where(wins_now, 1, NEVER), np.full(len(moves), NEVER)
    on = np.flatnonzero(~wins_now)
    loss[on] = 1 + run_length(theirs[on], mine[on])
    if not wins_now.any():
        win = 1 + _doomed(theirs, mine)
    if horizon == CELLS and win.min() >= NEVER:
        unclear = np.flatnonzero(loss >= NEVER)
        loss[unclear] = 1 + quiet_win(theirs[unclear], mine[unclear], 1)
    values = np.select([win <= horizon, loss <= horizon], [NEVER - win, loss - NEVER])
    return dict(zip(board.legal_moves, values.tolist(), strict=True))


def deep_loss(board: Board, cell: int) -> int:
    """The value of one move, if the opponent can win after it with two quiet moves. Else 0."""
    plies = 1 + int(quiet_win(*sides(board.play(cell)), 2)[0])
    return min(plies - NEVER, 0)


def run_length(mine: Masks, theirs: Masks) -> Plies:
    """Plies in which the side to move wins by threats alone."""
    if not len(mine):
        return np.zeros(0, dtype=np.int64)
    # Different orders of the same threats meet again, so look at each position once.
    # Both sides' 32-bit masks fit in one 64-bit key.
    keys, original = np.unique(mine.astype(np.uint64) << 32 | theirs, return_inverse=True)
    mine, theirs = (keys >> 32).astype(np.uint32), keys.astype(np.uint32)
    empty, danger = free(mine, theirs), wins_at(theirs, mine)
    found = threats(open_lines(mine, theirs), empty)
    allowed = sensible(empty, danger) * (np.bitwise_count(danger) < 2)
    # A fork wins on the third ply: the fork, one block, and the other threat.
    plies = np.where(found.wins != 0, 1, np.where(found.forks & allowed != 0, 3, NEVER))
    parent, move = each_cell((found.threatens & allowed) * (plies == NEVER))
    mine, theirs = mine[parent] | move, theirs[parent]
    np.minimum.at(plies, parent, 2 + run_length(mine, theirs | wins_at(mine, theirs)))
    return np.asarray(plies[original])


def forced_win(mine: Masks, theirs: Masks, delays: int = DELAYS) -> Plies:
    """Like `run_length`, but the side to move may first have to block a threat."""
    plies = run_length(mine, theirs)
    danger = wins_at(theirs, mine)
    block = np.flatnonzero((plies >= NEVER) & (np.bitwise_count(danger) == 1))
    if delays and len(block):
        plies[block] = 1 + _doomed(theirs[block], mine[block] | danger[block], delays - 1)
    return plies


def _doomed(mine: Masks, theirs: Masks, delays: int = DELAYS, quiet_moves: int = 0) -> Plies:
    """Plies in which the side to move loses, whatever it plays."""
    # A side that could even pass and survive need not be searched.
    pressed = (run_length(theirs, mine) < NEVER) & (wins_at(mine, theirs) == 0)
    parent, move = each_cell(sensible(free(mine, theirs), wins_at(theirs, mine)) * pressed)
    mine, theirs = mine[parent] | move, theirs[parent]
    after = forced_win(theirs, mine, delays)
    if quiet_moves:
        held = np.flatnonzero(after >= NEVER)
        after[held] = quiet_win(theirs[held], mine[held], quiet_moves)
    plies = np.where(pressed, 0, NEVER)
    np.maximum.at(plies, parent, 1 + after)
    return plies


def quiet_win(mine: Masks, theirs: Masks, quiet_moves: int) -> Plies:
    """Plies in which the side to move wins, if it has no run of threats but may prepare one."""
    parent, move = each_cell(sensible(free(mine, theirs), wins_at(theirs, mine)))
    plies = np.full(len(mine), NEVER)
    lost = _doomed(theirs[parent], mine[parent] | move, DELAYS - 1, quiet_moves - 1)
    np.minimum.at(plies, parent, 1 + lost)
    return plies
