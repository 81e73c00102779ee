"""A plain solver for the last moves of an Ultimate game. No player may import it."""

from functools import lru_cache

from engine.variants.ultimate.board import UltimateBoard


def move_values(board: UltimateBoard) -> dict[int, int]:
    """For each move: 1 if it wins against best play, 0 if it draws, and -1 if it loses."""
    return {cell: -_value(board.play(cell)) for cell in board.legal_moves}


@lru_cache(maxsize=100_000)
def _value(board: UltimateBoard) -> int:
    if board.is_over:
        return -1 if board.winner else 0
    best = -1
    for after in sorted(map(board.play, board.legal_moves), key=lambda after: not after.winner):
        if (best := max(best, -_value(after))) == 1:
            break
    return best
