"""What the rows of a game say."""

from functools import cache
from typing import NamedTuple

from engine.board import Board

WON, DRAWN, LOST = 0.3, 0.2, 0.1

EXAMPLE = '8,"[:X, 2, :X, 4, :O, 6, 7, 8, 9]",0.1,3,O,3,7'


class Row(NamedTuple):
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


class Position(NamedTuple):
    board: Board
    text: str
    won: bool
    over: bool


def _position(board: Board) -> Position:
    cells = (str(i) if mark == "." else f":{mark}" for i, mark in enumerate(board.cells, 1))
    return Position(board, f"[{', '.join(cells)}]", board.winner is not None, board.is_over)


@cache  # 3×3 has only 16,167 legal moves.
def after(board: Board, move: int) -> Position:
    return _position(board.play(move))


EMPTY = _position(Board())
