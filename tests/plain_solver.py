"""Alpha-beta for 5×5, to check the AI's solver. It shares no code or shortcut with that one."""

import numba
import numpy as np

LINES = np.array(
    [
        sum(1 << 5 * (row + down * step) + column + across * step for step in range(4))
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        for row in range(5 - 3 * down)
        for column in range(5)
        if 0 <= column + 3 * across < 5
    ]
)
SLOTS = 4_000_037
_known = np.zeros(SLOTS, np.int64)


def value(board):
    """1 if the side to move wins against best play, 0 if it draws, and -1 if it loses."""
    if board.is_over:
        return -1 if board.winner else 0
    mine, theirs = (board.x, board.o) if board.turn == "X" else (board.o, board.x)
    return sum(_reaches(mine, theirs, goal, _known) for goal in (0, 1)) - 1


def move_values(board):
    return {cell: -value(board.play(cell)) for cell in board.legal_moves}


@numba.njit
def _busiest(mine, theirs, moves):
    """This only orders the moves, so it cannot change a result."""
    best, most = 0, -1
    for cell in range(25):
        move, total = moves & 1 << cell, 0
        for line in LINES[: len(LINES) if move else 0]:
            if line & move and not (line & mine and line & theirs):
                marks = line & (mine | theirs)
                total += 4 if marks & marks - 1 else 2 if marks else 1
        if move and total > most:
            best, most = move, total
    return best


@numba.njit
def _reaches(mine, theirs, goal, known):
    """Whether the side to move gets at least a draw (goal 0), or a win (goal 1)."""
    key = (mine << 25 | theirs) << 2 | 2 | goal
    if known[key % SLOTS] >> 1 == key:
        return known[key % SLOTS] & 1 == 1
    useful = must_block = 0
    winnable = False  # The side that needs a win has a line left to do it with.
    for line in LINES:
        gap = line & ~(mine | theirs)
        is_mine, is_theirs = not line & theirs, not line & mine
        if is_mine and not gap & gap - 1:
            return True
        if is_theirs and not gap & gap - 1:
            must_block = gap
        useful |= gap if is_mine or is_theirs else 0
        winnable |= is_mine if goal else is_theirs
    if not winnable:
        return goal == 0
    found, moves = False, must_block or useful
    while moves:
        move = _busiest(mine, theirs, moves)
        moves ^= move
        if not _reaches(theirs, mine | move, 1 - goal, known):
            found = True
            break
    known[key % SLOTS] = key << 1 | found
    return found
