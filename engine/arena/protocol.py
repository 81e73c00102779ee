"""The contest protocol, CodinGame's, from both ends.

Each turn, an engine reads the other side's last move (`-1 -1` if it opens), the number of legal
moves, and a line for each. It writes its own move. A move is `ROW COLUMN`, from 0, over the whole
grid.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from engine.decision import Decision
from engine.errors import EngineError
from engine.position import Position

NO_MOVE = "-1 -1"

_MOVE = re.compile(r"\s*(\d{1,4})\s+(\d{1,4})(\s.*)?", re.DOTALL)


def written(board: Position, cell: int) -> str:
    return "{} {}".format(*board.place_of(cell))


def cell_in(line: str, board: Position) -> int | None:
    """The cell that a line names, if it names one. A remark may follow."""
    found = _MOVE.fullmatch(line)
    place = found and (int(found[1]), int(found[2]))
    return next((cell for cell in range(board.size**2) if board.place_of(cell) == place), None)


def turn(board: Position, last: int | None, offered: Sequence[int]) -> str:
    lines = [NO_MOVE if last is None else written(board, last), str(len(offered))]
    return "\n".join([*lines, *(written(board, cell) for cell in offered), ""])


def answers(
    text: Iterable[str], start: Position, decide: Callable[[Position], Decision]
) -> Iterator[str]:
    """Be the engine, until the text ends. It keeps to the moves that it is offered."""
    lines = filter(None, (" ".join(line.lstrip("\ufeff").split()) for line in text))
    board = start
    for last in lines:
        if last == NO_MOVE:
            board = start
        elif not board.is_over:
            board = _after(board, last)
        offered = [_cell(_next(lines), board) for _ in range(_count(_next(lines)))]
        if not offered:
            return
        cell = offered[0]
        # An arena with other rules may play on after our game has ended. Any move will do then.
        if not board.is_over:
            if len(offered) > 1:
                ranked = (candidate.cell for candidate in decide(board).ranked())
                cell = next((each for each in ranked if each in offered), cell)
            board = _after(board, written(board, cell))
        yield written(board, cell)


def _next(lines: Iterator[str]) -> str:
    if (line := next(lines, None)) is None:
        raise EngineError(
            "The input ended in the middle of a turn. A turn is the last move, "
            "the number of legal moves, and a line for each."
        )
    return line


def _count(line: str) -> int:
    if not re.fullmatch(r"\d{1,4}", line):
        raise EngineError(f"Expected the number of legal moves, not {line[:40]!r}.")
    return int(line)


def _cell(line: str, board: Position) -> int:
    if (cell := cell_in(line, board)) is None:
        raise EngineError(
            f"Expected a move as ROW COLUMN, each from 0 to {board.size - 1}, not {line[:40]!r}."
        )
    return cell


def _after(board: Position, line: str) -> Position:
    cell = _cell(line, board)
    try:
        return board.play(cell)
    except EngineError as error:
        raise EngineError(f"The move {written(board, cell)} breaks the rules. {error}") from None
