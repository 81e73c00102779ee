"""The review of a 5×5 game, in which the solver proves every verdict."""

from collections.abc import Sequence

from engine.board import Board, lines
from engine.evaluation.review import Mistake
from engine.position import Mark, other
from engine.variants.five import exact
from engine.variants.five.bits import SIZE


def review(moves: Sequence[int]) -> list[Mistake]:
    boards = (Board.from_moves(moves[:ply], SIZE) for ply in range(len(moves)))
    return [mistake for mistake in map(_judge, boards, moves) if mistake]


def forced_winner(board: Board) -> Mark | None:
    best = max(exact.move_values(board).values())
    return board.turn if best > 0 else other(board.turn) if best < 0 else None


def _judge(board: Board, cell: int) -> Mistake | None:
    values = exact.move_values(board)
    # Among equal moves, the one on most lines makes the best suggestion.
    better = max(values, key=lambda c: (values[c], sum(c in line for line in lines(SIZE))))
    if values[cell] < 0 <= values[better]:
        return Mistake(board, cell, better, "lost")
    if values[cell] == 0 < values[better]:
        return Mistake(board, cell, better, "missed_win")
    return None
