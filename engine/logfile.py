"""The article's CSV, in and out: a row for each move of each 3×3 game."""

import csv
import gzip
import io
import re
import zlib
from array import array
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.board import Board
from engine.errors import EngineError
from engine.files import encoding_of, replacing
from engine.index import NO_FORK, fork_plies
from engine.selfplay import BATCH, MAX_GAMES, UNPLAYED, Moves

MAX_BYTES = 1 << 30
MAX_LINE = 4096
MAX_TITLE_ROWS = 20
MAX_BLANK_ROWS = 1 << 21  # Twice the height of a spreadsheet.

WON, DRAWN, LOST = 0.3, 0.2, 0.1

_EXAMPLE = '8,"[:X, 2, :X, 4, :O, 6, 7, 8, 9]",0.1,3,O,3,7'
_TOO_BIG = f"it is over the limit of {MAX_BYTES >> 30} GiB, unpacked. Import fewer games."
_BOARD = re.compile(r"\[[^\]]*\]")
_NOTHING = ' \t\r\n\xa0,;|"\x1a'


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


def write(path: Path, games: Moves) -> None:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with replacing(path) as scratch, opener(scratch, "wt", encoding="ascii", newline="") as file:
        for start in range(0, len(games), BATCH):
            batch = games[start : start + BATCH]
            for moves, fork_ply in zip(batch.tolist(), fork_plies(batch).tolist(), strict=True):
                fork = "" if fork_ply == NO_FORK else fork_ply
                file.writelines(
                    f'{r.move},"{r.board}",{r.priority},{r.ply},{r.player},{fork},{r.length}\n'
                    for r in _rows_of([move for move in moves if move != UNPLAYED], fork_ply)
                )


def read(path: Path) -> Moves:
    try:
        return _games(_rows(_lines(path)))
    except EngineError as error:
        raise EngineError(f"Cannot import {path}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise EngineError(f"Cannot import {path}: the gzip data is damaged or cut off.") from None


def _rows_of(moves: list[int], fork_ply: int) -> list[Row]:
    """The rows of one whole game."""
    positions = [_EMPTY]
    for move in moves:
        positions.append(_after(positions[-1].board, move))
    length, drawn = len(moves), not positions[-1].won
    return [
        Row(move + 1, at.text, priority(length - ply, drawn), ply, "XO"[ply % 2], fork_ply, length)
        for ply, (move, at) in enumerate(zip(moves, positions, strict=False))
    ]


class _Position(NamedTuple):
    board: Board
    text: str
    won: bool
    over: bool


def _position(board: Board) -> _Position:
    cells = (str(i) if mark == "." else f":{mark}" for i, mark in enumerate(board.cells, 1))
    return _Position(board, f"[{', '.join(cells)}]", board.winner is not None, board.is_over)


@cache  # 3×3 has only 16,167 legal moves.
def _after(board: Board, move: int) -> _Position:
    return _position(board.play(move))


_EMPTY = _position(Board())


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as raw:
        if path.stat().st_size > MAX_BYTES:
            raise EngineError(_TOO_BIG)
        start = raw.peek(4)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise EngineError("it is a workbook or a zip file. Save the sheet as CSV.")
        stream = gzip.GzipFile(fileobj=raw) if start.startswith(b"\x1f\x8b") else raw
        encoding, size = encoding_of(stream.peek(4)), 0
        with io.TextIOWrapper(stream, encoding=encoding, errors="replace") as text:
            while line := text.readline(MAX_LINE + 1):
                size += len(line)
                if size > MAX_BYTES:
                    raise EngineError(_TOO_BIG)
                yield line


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
    """Number and parse the rows of moves, passing over blank rows and those above the first."""
    parse = lru_cache(maxsize=1 << 17)(_parse)  # Most lines of a large log are repeats.
    titles = blanks = 0
    started = False
    for number, line in enumerate(lines, 1):
        try:
            if len(line) > MAX_LINE:
                raise EngineError(f"it is longer than {MAX_LINE:,} characters.")
            if not line.strip(_NOTHING):
                blanks += 1
                if blanks > MAX_BLANK_ROWS:
                    raise EngineError(f"more than {MAX_BLANK_ROWS:,} rows are blank.")
            elif started or titles == MAX_TITLE_ROWS or _holds_a_board(line):
                started = True
                yield number, parse(line)
            else:
                titles += 1
        except EngineError as error:
            raise EngineError(f"line {number}: {error}") from None


def _holds_a_board(line: str) -> bool:
    return any(found.count(",") == 8 for found in _BOARD.findall(line))


def _parse(line: str) -> Row:
    # The board has commas of its own, and a spreadsheet quotes it only if it must. Without it,
    # any other separator on the line outranks the comma, which is then a decimal comma.
    board = _BOARD.search(line)
    rest = _BOARD.sub("board", line, count=1)
    separator = next((mark for mark in ";\t|" if mark in rest.strip()), ",")
    fields = next(
        csv.reader(
            [rest.strip(_NOTHING.replace('"', ""))], delimiter=separator, skipinitialspace=True
        )
    )
    fields = [field.strip() for field in fields]
    if len(fields) > len(Row._fields):  # Spare columns. Only the fork ply may be empty.
        fields = [field for field in fields if field]
        if len(fields) == len(Row._fields) - 1:
            fields.insert(-1, "")
    if board is None or len(fields) != len(Row._fields) or fields[1] != "board":
        raise EngineError(f"expected the seven columns of a move, as in {_EXAMPLE}")
    move, _, result, ply, player, fork_ply, length = fields
    return Row(
        _whole("move", move),
        "".join(board[0].split()).upper().replace(",", ", "),
        _number("priority", result),
        _whole("ply", ply),
        player.upper(),
        _whole("fork ply", fork_ply) if fork_ply else NO_FORK,
        _whole("length", length),
    )


def _number(column: str, text: str) -> float:
    try:
        return round(float(text.replace(",", ".")), 6)
    except ValueError:
        raise EngineError(f"the {column} is {text!r}, which is not a number.") from None


def _whole(column: str, text: str) -> int:
    number = _number(column, text)
    if number not in range(10):
        raise EngineError(f"the {column} is {text!r}, not a whole number from 0 to 9.")
    return int(number)


def _games(rows: Iterable[tuple[int, Row]]) -> Moves:
    """Replay the rows. Only the moves are kept: the other columns must follow from them."""
    cells, claimed_forks, first_lines = array("b"), array("b"), array("q")
    game: list[tuple[int, Row]] = []
    at = _EMPTY
    for number, row in rows:
        if game and row.board == _EMPTY.text:
            raise _cut_off(game)
        _check(number, "board", row.board, at.text)
        try:
            at = _after(at.board, row.move - 1)
        except EngineError as error:
            raise EngineError(f"line {number}: move {row.move} is illegal. {error}") from None
        game.append((number, row))
        if at.over:
            if len(first_lines) == MAX_GAMES:
                raise EngineError(f"line {number}: a log holds at most {MAX_GAMES:,} games.")
            moves = _checked_moves(game)
            cells.extend(moves + [UNPLAYED] * (9 - len(moves)))
            first_lines.append(game[0][0])
            claimed_forks.append(row.fork_ply)
            game, at = [], _EMPTY
    if game:
        raise _cut_off(game)
    if not cells:
        raise EngineError(f"it holds no games. A row looks like {_EXAMPLE}")
    games = np.frombuffer(cells, dtype=np.int8).reshape(-1, 9)
    for start in range(0, len(games), BATCH):
        for i, fork_ply in enumerate(fork_plies(games[start : start + BATCH]).tolist(), start):
            _check(first_lines[i], "fork_ply", claimed_forks[i], fork_ply)
    return games


def _checked_moves(game: list[tuple[int, Row]]) -> list[int]:
    moves = [row.move - 1 for _, row in game]
    for (number, row), due in zip(game, _rows_of(moves, game[0][1].fork_ply), strict=True):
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
