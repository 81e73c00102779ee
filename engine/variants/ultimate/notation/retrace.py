"""Whether any game reaches a position, found by taking its moves back."""

from collections.abc import Iterator

from engine.board import cells_of, line_masks
from engine.position import SIDES, other
from engine.variants.ultimate.board import FULL, OPEN, UltimateBoard

PATIENCE = 100
"""After this many positions, one that nothing has ruled out is taken to be possible."""
NO_ORDER = "no order of those moves sends each side to the board that it plays in"


def why_impossible(board: UltimateBoard) -> str | None:
    if reason := _wrong_marks(board) or _wrong_target(board):
        return reason
    pending, seen = [board], {board}
    for _ in range(PATIENCE):
        if not pending:
            return NO_ORDER
        if not (latest := pending.pop()).ply:
            break
        earlier = [before for before in _one_move_back(latest) if before not in seen]
        seen.update(earlier)
        pending += earlier
    return None


def _wrong_marks(board: UltimateBoard) -> str | None:
    xs, os = board.x.bit_count(), board.o.bit_count()
    if xs - os not in (0, 1):
        return f"X has {xs} marks and O has {os}, but X moves first and turns alternate"
    for small in range(9):
        if _played_on(board.x >> 9 * small & FULL, board.o >> 9 * small & FULL):
            return f"play went on in small board {small + 1} after it was won"
    x, o = (sum(1 << i for i, mark in enumerate(board.boards) if mark == side) for side in SIDES)
    winners = {board.boards[small] for small in board.winning_boards}
    if _played_on(x, o) or board.turn in winners:
        return "play went on after the game was won"
    return None


def _played_on(x: int, o: int) -> bool:
    """Whether there are lines that one last move cannot all have made."""
    shared = FULL
    for line in line_masks(3):
        if line in (x & line, o & line):
            shared &= line
    return not shared


def _wrong_target(board: UltimateBoard) -> str | None:
    """Each move that points to an open board was answered there, except perhaps the last."""
    if board.target is not None and not board.ply:
        return "the first move may go anywhere"
    if board.target is not None and (board.boards[board.target] != OPEN or board.winner):
        return f"no move can go in small board {board.target + 1}"
    for small in (small for small, state in enumerate(board.boards) if state == OPEN):
        for side in SIDES:
            is_next = side == board.turn and bool(board.target == small or board.winner)
            if board.moves_owed(side, small) > is_next:
                return f"{side} was sent to small board {small + 1}, and did not play there"
    return None


def _one_move_back(board: UltimateBoard) -> Iterator[UltimateBoard]:
    last = board.x if other(board.turn) == "X" else board.o
    for cell in cells_of(last):
        small, sent_to = divmod(cell, 9)
        bound = board.boards[sent_to] == OPEN and not board.winner
        if board.target != (sent_to if bound else None):
            continue
        x, o = board.x & ~(1 << cell), board.o & ~(1 << cell)
        for target in (None, small):
            before = UltimateBoard(x, o, target)
            if small in before.boards_in_play and not _wrong_target(before):
                yield before
