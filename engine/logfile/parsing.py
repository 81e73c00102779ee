"""Finding the rows in a file, however it was saved."""

import csv
import gzip
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from engine.errors import EngineError
from engine.files import encoding_of
from engine.index import NO_FORK
from engine.logfile.rows import EMPTY, EXAMPLE, Row
from engine.selfplay import MAX_GAMES

MAX_BYTES = 1 << 30
MAX_LINE = 4096
MAX_TITLE_ROWS = 20
MAX_BLANK_ROWS = 1 << 21  # Twice the height of a spreadsheet.

_TOO_BIG = f"it is over the limit of {MAX_BYTES >> 30} GiB, unpacked. Import fewer games."
_BOARD = re.compile(r"\[[^\]]*\]")
_NOTHING = ' \t\r\n\xa0,;|"\x1a'


def numbered_rows(path: Path) -> Iterator[tuple[int, Row]]:
    if path.is_file():  # A pipe can be read only once.
        _skim(path)
    with _text(path) as text:
        yield from _rows(_within_limit(text.readline, MAX_LINE + 1))


@contextmanager
def _text(path: Path) -> Iterator[io.TextIOWrapper]:
    with path.open("rb") as raw:
        start = raw.peek(4)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise EngineError("it is a workbook or a zip file. Save the sheet as CSV.")
        stream = gzip.GzipFile(fileobj=raw) if start.startswith(b"\x1f\x8b") else raw
        with io.TextIOWrapper(stream, encoding_of(stream.peek(4)), errors="replace") as text:
            yield text


def _within_limit(read: Callable[[int], str], step: int) -> Iterator[str]:
    size = 0
    while piece := read(step):
        size += len(piece)
        if size > MAX_BYTES:
            raise EngineError(_TOO_BIG)
        yield piece


def _skim(path: Path) -> None:
    """Refuse a file that is over a limit in seconds, where replaying it would take minutes."""
    if path.stat().st_size > MAX_BYTES:
        raise EngineError(_TOO_BIG)
    with _text(path) as text:
        if sum(piece.count(EMPTY.text) for piece in _within_limit(text.read, 1 << 20)) > MAX_GAMES:
            raise EngineError(f"a log holds at most {MAX_GAMES:,} games. Import fewer.")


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
        raise EngineError(f"expected the seven columns of a move, as in {EXAMPLE}")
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
