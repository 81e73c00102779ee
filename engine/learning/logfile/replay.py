"""Checking rows against the rules, and keeping their moves."""

from array import array
from collections.abc import Callable, Iterable

import numpy as np

from engine.errors import EngineError
from engine.learning.logfile.forks import NO_FORK
from engine.learning.logfile.rows import CELLS, EMPTY, EXAMPLE, Row, after, rows_of
from engine.learning.selfplay import MAX_GAMES, UNPLAYED, Moves

REPORT_EVERY = 1000


def replay(rows: Iterable[tuple[int, Row]], progress: Callable[[int], None]) -> Moves:
    """Replay the rows. Only the moves are kept: the other columns must follow from them.

    The fork ply is the exception, and is worked out afresh: the article's sequel counts O's forks.
    """
    cells, count = array("b"), 0
    game: list[tuple[int, Row]] = []
    at = EMPTY
    for number, row in rows:
        if game and row.board == EMPTY.text:
            raise _cut_off(game)
        _check(number, "board", row.board, at.text)
        try:
            at = after(at.board, row.move - 1)
        except EngineError as error:
            raise EngineError(f"line {number}: move {row.move} is illegal. {error}") from None
        game.append((number, row))
        if at.over:
            if count == MAX_GAMES:
                raise EngineError(f"line {number}: a log holds at most {MAX_GAMES:,} games.")
            moves = _checked_moves(game)
            cells.extend(moves + [UNPLAYED] * (CELLS - len(moves)))
            game, at, count = [], EMPTY, count + 1
            if count % REPORT_EVERY == 0:
                progress(count)
    if game:
        raise _cut_off(game)
    if not cells:
        raise EngineError(
            f"it holds no games. A line is a game, such as 1,4,2,5,3, or a move, such as {EXAMPLE}"
        )
    progress(count)
    return np.frombuffer(cells, dtype=np.int8).reshape(-1, CELLS)


def _checked_moves(game: list[tuple[int, Row]]) -> list[int]:
    moves = [row.move - 1 for _, row in game]
    for (number, row), due in zip(game, rows_of(moves, game[0][1].fork_ply), strict=True):
        if row != due:
            for column, found, expected in zip(Row._fields, row, due, strict=True):
                _check(number, column, found, expected)
    return moves


def _check(number: int, column: str, found: object, expected: object) -> None:
    if found != expected:
        found, expected = (
            "empty" if value in (NO_FORK, "") else value for value in (found, expected)
        )
        raise EngineError(
            f"line {number}: the {column.replace('_', ' ')} is {found}, but in this game it must "
            f"be {expected}. Correct the row or remove the game."
        )


def _cut_off(game: list[tuple[int, Row]]) -> EngineError:
    return EngineError(
        f"line {game[-1][0]}: the game that starts on line {game[0][0]} is cut off. "
        "Complete it or remove its rows."
    )
