"""A grid of marks, as `str` writes it, as the terminal draws it, or as a person types it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import EngineError
from engine.notation import readings
from engine.variants.ultimate.board import ANYWHERE, UltimateBoard
from engine.variants.ultimate.notation.retrace import NO_ORDER, why_impossible

_TARGET = re.compile(r"@ *(\w*)")
_CAPTION = re.compile(r"^.*#[147] .*#[258] .*$|The next move[^@]*", re.MULTILINE)
"""The terminal heads each small board with its number, and says below where to play."""
_ROW_BY_ROW = sorted(range(81), key=UltimateBoard().place_of)


def is_grid(text: str) -> bool:
    """A record is mostly digits, and a grid has few."""
    digits = len(re.findall("[1-9]", text))
    return bool(_CAPTION.search(text)) or len("".join(text.split())) > 6 * digits + 8


def read_grid(text: str) -> UltimateBoard:
    said = _TARGET.findall(text.lower())
    grid = _TARGET.sub("", _CAPTION.sub("", text))
    boards = [replace(b, target=target) for b in _marks(grid) for target in _targets(said, b)]
    # The terminal numbers the cells in play, and so shows where the next move goes.
    filled = readings(re.sub("[1-9]", "X", grid))
    return _only_one([board for board in boards if _filled(board) in filled] or boards)


def _marks(grid: str) -> list[UltimateBoard]:
    """Each set of marks that the grid could show. With no rows, it may be a board's `cells`."""
    found = readings(re.sub("[1-9]", ".", grid))
    if not (whole := sorted(cells for cells in found if len(cells) == 81)):
        counts = sorted(map(len, found), key=lambda count: abs(count - 81))
        if stray := re.search(r"(?i)[^\W\dXOB_]|[?!]", grid):
            raise EngineError(
                f"{stray[0]!r} is not a cell: use X, O, or a dot for a free cell. "
                'Or give only the moves, such as "5-5 5-1".'
            )
        raise EngineError(
            f"An Ultimate grid has 81 cells{f', not {counts[0]}' if any(counts) else ''}: "
            "nine rows of X, O, or a dot for a free cell."
        )
    rows = re.findall("[^/\n]+", re.sub(r"[^\S\n]", "", grid))
    for number, row in enumerate(rows, 1):
        if re.fullmatch("[XOxo.]+", row) and len(row) % 9:
            raise EngineError(f"Row {number} has {len(row)} cells, and each must have 9.")
    orders = [_ROW_BY_ROW] if len(rows) > 1 else [_ROW_BY_ROW, list(range(81))]
    return [
        UltimateBoard(_bits("X", cells, order), _bits("O", cells, order))
        for cells in whole
        for order in orders
    ]


def _bits(side: str, cells: str, order: Sequence[int]) -> int:
    return sum(1 << cell for cell, mark in zip(order, cells, strict=True) if mark == side)


def _targets(said: list[str], marks: UltimateBoard) -> list[int | None]:
    """Where the text says that the next move goes, or else everywhere that it might."""
    if not said:
        return [None, *marks.boards_in_play]
    if len(said) > 1 or not re.fullmatch(f"[1-9]|{ANYWHERE}", said[0]):
        raise EngineError(f"End the grid with one board to play in, @1 to @9, or with @{ANYWHERE}.")
    return [None if said[0] == ANYWHERE else int(said[0]) - 1]


def _filled(board: UltimateBoard) -> str:
    """The grid with an X in every cell in play."""
    cells, legal = board.cells, board.legal_moves
    return "".join("X" if cell in legal else cells[cell] for cell in _ROW_BY_ROW)


def _only_one(boards: list[UltimateBoard]) -> UltimateBoard:
    reasons = {board: why_impossible(board) for board in boards}
    # With one board left open, being sent there is the same as a free choice.
    possible = {(b.cells, b.legal_moves): b for b, reason in reasons.items() if not reason}
    if not possible:
        reason, *other_reasons = set(reasons.values())
        raise EngineError(f"Impossible position: {NO_ORDER if other_reasons else reason}.")
    board, *others = possible.values()
    if any(other.cells != board.cells for other in others):
        raise EngineError(
            "That grid is ambiguous, because its cells can be read in more than one way. "
            "Write its nine rows with a / between them, and a dot for each free cell."
        )
    if others:
        ends = (f"@{ANYWHERE if b.target is None else b.target + 1}" for b in possible.values())
        raise EngineError(
            "That grid is ambiguous, because it does not say in which board to play. "
            f"End it with {' or '.join(ends)}, or give the moves."
        )
    return board
