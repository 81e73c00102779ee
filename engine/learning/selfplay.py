"""Random games, many at a time.

A batch of games is an int8 array with a row for each game: its cells in the order played,
then `UNPLAYED`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board import Board, lines
from engine.errors import EngineError

Moves = NDArray[np.int8]

UNPLAYED = -1
MAX_GAMES = 2_000_000
BATCH = 50_000
"""Games handled in one step: enough to keep NumPy busy, too few to need much memory."""


class Endings(NamedTuple):
    """For each game of a batch: how many moves it lasted, and whether somebody won."""

    length: NDArray[np.int8]
    decided: NDArray[np.bool_]
    """This is False for a draw. Otherwise whoever moved last has won."""


def play_games(count: int, size: int, rng: np.random.Generator) -> Moves:
    """Play `count` games in which every move is uniform over the free cells."""
    # Such a game is a shuffle of the cells, cut off at the first full line.
    cells = np.arange(size * size, dtype=np.int8)
    moves = rng.permuted(np.tile(cells, (count, 1)), axis=1)
    moves[cells >= endings(moves, size).length[:, None]] = UNPLAYED
    return moves


def whole_game(cells: Iterable[int], size: int) -> bytes:
    """One row of a batch, if the rules allow these moves and end the game on the last."""
    moves = list(cells) if isinstance(cells, Iterable) else cells
    if not Board.from_moves(moves, size).is_over:
        raise EngineError("The game is unfinished: play it to a win or a draw, or leave it out.")
    return np.array([*moves, *[UNPLAYED] * (size * size - len(moves))], dtype=np.int8).tobytes()


def endings(moves: Moves, size: int) -> Endings:
    """When and how the rules end each game."""
    count, cells = moves.shape
    # `taken` holds the ply on which each cell was played. UNPLAYED lands in its spare last row.
    taken = np.full((cells + 1, count), cells, dtype=np.int8)
    taken[moves, np.arange(count)[:, None]] = np.arange(cells, dtype=np.int8)
    first_line = np.full(count, cells, dtype=np.int8)
    for line in lines(size):
        plies = taken[list(line)]
        one_side = ((plies & 1) == (plies[0] & 1)).all(axis=0)
        np.minimum(first_line, plies.max(axis=0), out=first_line, where=one_side)
    return Endings(np.minimum(first_line + 1, cells), first_line < cells)


def are_whole(moves: Moves, length: NDArray[np.int8]) -> bool:
    """Whether every game stops just where the rules end it, and takes no cell twice."""
    played = moves != UNPLAYED
    taken = np.bitwise_or.reduce(played.astype(np.uint32) << moves.clip(0).astype(np.uint8), axis=1)
    stops_there = played == (np.arange(moves.shape[1]) < length[:, None])
    return bool(stops_there.all() and (np.bitwise_count(taken) == length).all())
