"""The review of a 5×5 game. A forced win is proved, but the lack of one is an estimate."""

from collections.abc import Sequence

from engine.board import Board, lines
from engine.evaluation.review import Mistake
from engine.position import Mark, other
from engine.variants.five import forcing
from engine.variants.five.bits import SIZE


def review(moves: Sequence[int]) -> list[Mistake]:
    boards = [Board.from_moves(moves[:ply], SIZE) for ply in range(len(moves))]
    verdicts = map(_judge, boards, moves, _move_values(boards, moves))
    return [mistake for mistake in verdicts if mistake]


def forced_winner(board: Board) -> Mark | None:
    best = max(forcing.move_values(board).values())
    return board.turn if best > 0 else other(board.turn) if best < 0 else None


def _move_values(boards: list[Board], moves: Sequence[int]) -> list[dict[int, int]]:
    """The value of each move in each position. What is proved later also settles earlier moves."""
    values = [forcing.move_values(board) for board in boards]
    for ply in reversed(range(len(boards) - 1)):
        best_reply = max(values[ply + 1].values())
        values[ply][moves[ply]] = values[ply][moves[ply]] or -best_reply
    return values


def _judge(board: Board, cell: int, values: dict[int, int]) -> Mistake | None:
    # Among equal moves, the one on most lines makes the best suggestion.
    better = max(values, key=lambda c: (values[c], sum(c in line for line in lines(SIZE))))
    if values[cell] > 0 or values[better] < 0:
        return None
    lost = values[cell] < 0
    if values[better] > 0:
        return Mistake(board, cell, better, "lost_a_win" if lost else "perhaps_missed")
    return Mistake(board, cell, better, "lost_perhaps_needlessly") if lost else None
