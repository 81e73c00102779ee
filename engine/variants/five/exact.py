"""The exact result of any 5×5 position: the first moves from a table, and the rest by proof."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from engine.board import Board, symmetries
from engine.variants.five.bits import BITS, CELLS, SIZE, Masks, each_cell, free, sides, wins_at

Plies = NDArray[np.int64]

FAR = 99
"""This is more plies than any game has."""
TABLE_MARKS = 5
"""Positions with this many marks or fewer are slow to prove, so `openings.npz` lists them."""

_TURNED_BITS = BITS[np.array(symmetries(SIZE))].T.astype(np.int64)


def move_values(board: Board, horizon: int = CELLS) -> dict[int, int]:
    """For each free cell: FAR - n if it wins in n plies, n - FAR if it loses, or else 0.

    A result that lies more than `horizon` plies ahead is not seen.
    """
    mine, theirs = sides(board)
    _, moves = each_cell(free(mine, theirs))
    values = np.where(wins_at(mine, theirs) & moves != 0, FAR - 1, 0)
    for wins in (False, True):
        unknown = np.flatnonzero(values == 0)
        after = theirs.repeat(len(unknown)), mine | moves[unknown]
        plies = plies_to_end(*after, mover_wins=not wins, horizon=horizon - 1)
        values[unknown] = (FAR - 1 - plies) * (plies > 0) * (1 if wins else -1)
    return dict(zip(board.legal_moves, values.tolist(), strict=True))


def plies_to_end(mine: Masks, theirs: Masks, *, mover_wins: bool, horizon: int = CELLS) -> Plies:
    """In how many plies the side to move wins, or else loses. It is 0 if not within `horizon`.

    All the positions must have the same number of marks.
    """
    if len(mine) and np.bitwise_count(mine[0] | theirs[0]) > TABLE_MARKS:
        return prove(mine, theirs, mover_wins=mover_wins, horizon=horizon)
    known, plies = _table()
    keys = key_of(mine, theirs)
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    found = plies[places]
    # The side to move wins on an odd ply, and loses on an even one.
    return np.where(
        (known[places] == keys) & (found % 2 == mover_wins) & (found <= horizon), found, 0
    )


def prove(mine: Masks, theirs: Masks, *, mover_wins: bool, horizon: int = CELLS) -> Plies:
    """`plies_to_end` without the table."""
    from engine.variants.five import proof  # This brings in Numba.

    winner, loser = (mine, theirs) if mover_wins else (theirs, mine)
    most = (horizon + mover_wins) // 2
    moves = proof.fewest_moves(winner, loser, mover_wins, most, proof.MEMORY)
    return np.where(moves > 0, 2 * moves - mover_wins, 0)


def key_of(mine: Masks, theirs: Masks) -> NDArray[np.int64]:
    """One number for a position and all its mirror images."""
    turned = [(marks[:, None] & BITS != 0) @ _TURNED_BITS for marks in (mine, theirs)]
    return np.asarray((turned[0] << CELLS | turned[1]).min(axis=1))


@cache
def _table() -> tuple[NDArray[np.int64], Plies]:
    """The keys of the positions that are not drawn, in rising order, and their plies to the end."""
    with (
        (files("engine.variants.five") / "openings.npz").open("rb") as file,
        np.load(file) as table,
    ):
        return table["keys"], table["plies"].astype(np.int64)
