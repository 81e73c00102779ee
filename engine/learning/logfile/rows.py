"""What the rows of a game say."""

from functools import cache
from typing import NamedTuple

from engine.board import Board

SIZE = 3
CELLS = SIZE * SIZE
WON, DRAWN, LOST = 0.3, 0.2, 0.1
"""The article calls a game's result for the mover its priority, and writes it as one of these."""

EXAMPLE = '8,"[:X, 2, :X, 4, :O, 6, 7, 8, 9]",0.1,3,O,3,7'


class Row(NamedTuple):
    """One line of the CSV, which is one move. docs/method.md explains the columns."""

    move: int
    board: str
    priority: float
    ply: int
    player: str
    fork_ply: int
    length: int


def priority(left: int, drawn: bool) -> float:
    """How the game ended for whoever moved with `left` moves to go, that one included."""
    return DRAWN if drawn else WON if left % 2 else LOST


def rows_of(moves: list[int], fork_ply: int) -> list[Row]:
    """The rows of one whole game."""
    positions = [EMPTY]
    for move in moves:
        positions.append(after(positions[-1].board, move))
    length, drawn = len(moves), not positions[-1].won
    return [
        Row(move + 1, at.text, priority(length - ply, drawn), ply, "XO"[ply % 2], fork_ply, length)
        for ply, (move, at) in enumerate(zip(moves, positions, strict=False))
    ]


class Step(NamedTuple):
    """A position with what the CSV says of it, worked out once because millions of rows ask."""

    board: Board
    text: str
    won: bool
    over: bool


def _step(board: Board) -> Step:
    cells = (str(i) if mark == "." else f":{mark}" for i, mark in enumerate(board.cells, 1))
    return Step(board, f"[{', '.join(cells)}]", board.winner is not None, board.is_over)


@cache  # 3×3 has only 16,167 legal moves.
def after(board: Board, move: int) -> Step:
    return _step(board.play(move))


EMPTY = _step(Board())
