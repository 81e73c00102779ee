"""The 5×5 solver: it finds runs of threats the slow and plain way. No player may import it.

It shares nothing with the AI's filter but the rules, which is what lets it audit that filter.
"""

from engine.board import Board, cells_of, line_masks


def winning_cells(board: Board, marks: int) -> set[int]:
    """The free cells that would give `marks` a line."""
    taken = board.x | board.o
    gaps = (line & ~marks for line in line_masks(board.size))
    return {cells_of(gap)[0] for gap in gaps if gap.bit_count() == 1 and not gap & taken}


def own_wins(board: Board) -> set[int]:
    return winning_cells(board, board.x if board.turn == "X" else board.o)


def threats(board: Board) -> set[int]:
    """The cells that the side to move must block."""
    return winning_cells(board, board.o if board.turn == "X" else board.x)


def winning_runs(board: Board) -> set[int]:
    """The moves that win now, or start a run of threats that wins."""
    return own_wins(board) or {cell for cell in board.legal_moves if _starts_a_run(board, cell)}


def _starts_a_run(board: Board, cell: int) -> bool:
    after = board.play(cell)
    blocks = threats(after)
    if not blocks or own_wins(after):
        return False
    blocked = after.play(min(blocks))
    return len(blocks) > 1 or any(_starts_a_run(blocked, cell) for cell in blocked.legal_moves)
