"""Minimax on the 3×3 rules. It judges players and games; no player may import it."""

from functools import cache

from engine.board import Board


@cache  # There are 5,478 positions.
def value(board: Board) -> int:
    """1, 0 or -1: a win, draw or loss for the side to move, with perfect play."""
    if board.is_over:
        return -1 if board.winner else 0
    return max(-value(board.play(cell)) for cell in board.legal_moves)


@cache
def best_moves(board: Board) -> tuple[int, ...]:
    """The moves that give nothing up."""
    return tuple(cell for cell in board.legal_moves if -value(board.play(cell)) == value(board))


@cache
def immediate_wins(board: Board) -> tuple[int, ...]:
    return tuple(cell for cell in board.legal_moves if board.play(cell).winner)


@cache
def open_positions() -> tuple[Board, ...]:
    """Every legal position with a move to make."""
    found: list[Board] = []
    frontier = {Board()}
    while frontier:
        found += sorted(frontier, key=str)
        children = {board.play(cell) for board in frontier for cell in board.legal_moves}
        frontier = {child for child in children if not child.is_over}
    return tuple(found)
