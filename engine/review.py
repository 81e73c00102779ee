"""Where a finished game was won and lost."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine import solver
from engine.board import Board, lines
from engine.five import forcing


class Mistake(NamedTuple):
    board: Board
    """The position before the move."""
    played: int
    better: int
    kind: Literal["lost", "missed_win", "lost_a_win", "lost_perhaps_needlessly", "perhaps_missed"]
    """3×3 is solved. On 5×5 a forced win is proved, but the lack of one is an estimate."""


def review(moves: Sequence[int], size: int) -> list[Mistake]:
    """Every move that made the outlook worse for the mover."""
    boards = [Board.from_moves(moves[:ply], size) for ply in range(len(moves))]
    if size == 3:
        verdicts = map(_solved, boards, moves)
    else:
        verdicts = map(_judged, boards, moves, _read_out(boards, moves))
    return [mistake for mistake in verdicts if mistake]


def _solved(board: Board, cell: int) -> Mistake | None:
    if cell in solver.best_moves(board):
        return None
    better = (solver.immediate_wins(board) or solver.best_moves(board))[0]
    lost = solver.value(board.play(cell)) > 0
    return Mistake(board, cell, better, "lost" if lost else "missed_win")


def _read_out(boards: list[Board], moves: Sequence[int]) -> list[dict[int, int]]:
    """The value of each move in each position, with later proofs carried back along the game."""
    values = [forcing.move_values(board) for board in boards]
    for ply in reversed(range(len(boards) - 1)):
        best_reply = max(values[ply + 1].values())
        values[ply][moves[ply]] = values[ply][moves[ply]] or -best_reply
    return values


def _judged(board: Board, cell: int, values: dict[int, int]) -> Mistake | None:
    # Of equal moves, suggest the one on most lines.
    better = max(values, key=lambda c: (values[c], sum(c in line for line in lines(board.size))))
    if values[cell] > 0 or values[better] < 0:
        return None
    lost = values[cell] < 0
    if values[better] > 0:
        return Mistake(board, cell, better, "lost_a_win" if lost else "perhaps_missed")
    return Mistake(board, cell, better, "lost_perhaps_needlessly") if lost else None
