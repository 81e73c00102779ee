"""Where a finished game was won and lost."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine import solver
from engine.board import Board


class Mistake(NamedTuple):
    board: Board
    """The position before the move."""
    played: int
    better: int
    kind: Literal["lost", "missed_win"]


def review(moves: Sequence[int], size: int) -> list[Mistake]:
    """Every move that made the result of perfect play worse for the mover."""
    mistakes = []
    board = Board(size)
    for cell in moves:
        if mistake := _solved(board, cell):
            mistakes.append(mistake)
        board = board.play(cell)
    return mistakes


def _solved(board: Board, cell: int) -> Mistake | None:
    if cell in solver.best_moves(board):
        return None
    better = (solver.immediate_wins(board) or solver.best_moves(board))[0]
    lost = solver.value(board.play(cell)) > 0
    return Mistake(board, cell, better, "lost" if lost else "missed_win")
