"""The article's "fork ply", which its CSV has a column for and its method filters by."""

import numpy as np
from numpy.typing import NDArray

from engine.board import line_masks
from engine.learning.logfile.rows import SIZE
from engine.learning.selfplay import UNPLAYED, Moves

NO_FORK = -1


def fork_plies(games: Moves) -> NDArray[np.int8]:
    """For each game, the ply of the O move just before X's first fork, or NO_FORK.

    X has a fork when two or more lines hold two X and a free cell.
    """
    played = games != UNPLAYED
    bits = played.astype(np.uint16) << games.clip(0).astype(np.uint16)
    # Each column of these two holds the marks just after one of X's moves.
    x = bits[:, ::2].cumsum(axis=1, dtype=np.uint16)
    o = bits.cumsum(axis=1, dtype=np.uint16)[:, ::2] - x
    threats = np.zeros(x.shape, dtype=np.uint8)
    for line in line_masks(SIZE):
        threats += (np.bitwise_count(x & line) == 2) & (o & line == 0)
    forked = (threats >= 2) & played[:, ::2]
    return np.where(forked.any(axis=1), 2 * forked.argmax(axis=1) - 1, NO_FORK).astype(np.int8)
