"""Finding the rows in a file, however it was saved."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import cast

import webencodings

from engine.errors import EngineError
from engine.learning.logfile.forks import NO_FORK
from engine.learning.logfile.rows import CELLS, EMPTY, EXAMPLE, Row
from engine.learning.selfplay import MAX_GAMES

MAX_BYTES = 1 << 30
MAX_LINE = 4096
MAX_TITLE_ROWS = 20
MAX_BLANK_ROWS = 1 << 21  # This is twice the height of a spreadsheet.
CHUNK = 1 << 20

# Each kind of file begins with these bytes.
_GZIP = b"\x1f\x8b"
_ZIP_OR_OLD_EXCEL = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_TOO_BIG = f"it is over the limit of {MAX_BYTES >> 30} GiB, unpacked. Import fewer games."
_BOARD = re.compile(r"\[[^\]]*\]")
_NOTHING = ' \t\r\n\xa0,;|"\x1a'


def numbered_rows(path: Path) -> Iterator[tuple[int, Row]]:
    if path.is_file():  # A pipe can be read only once.
        _skim(path)
    return _rows(_lines(_text(path)))


def _text(path: Path) -> Iterator[str]:
    """The file's text, a piece at a time."""
    with path.open("rb") as raw:
        start = raw.peek(4)
        if start.startswith(_ZIP_OR_OLD_EXCEL):
            raise EngineError("it is a workbook or a zip file. Save the sheet as CSV.")
        stream = gzip.GzipFile(fileobj=raw) if start.startswith(_GZIP) else raw
        pieces, _ = webencodings.iter_decode(iter(partial(stream.read, CHUNK), b""), "utf-8")
        size = 0
        for piece in cast(Iterator[str], pieces):
            size += len(piece)
            if size > MAX_BYTES:
                raise EngineError(_TOO_BIG)
            yield piece


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    """Split at any kind of line ending. An endless line is cut short, so it cannot fill memory."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished = ""
    for piece in pieces:
        *lines, unfinished = (unfinished + newlines.decode(piece)).split("\n")
        yield from lines
        if len(unfinished) > MAX_LINE:
            break
    yield unfinished


def _skim(path: Path) -> None:
    """Refuse a file that is over a limit in seconds, where replaying it would take minutes."""
    if path.stat().st_size > MAX_BYTES:
        raise EngineError(_TOO_BIG)
    if sum(piece.count(EMPTY.text) for piece in _text(path)) > MAX_GAMES:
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
    return any(found.count(",") == CELLS - 1 for found in _BOARD.findall(line))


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
    if len(fields) > len(Row._fields):  # Drop spare columns. Only the fork ply may be empty.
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
    if number not in range(CELLS + 1):
        raise EngineError(f"the {column} is {text!r}, not a whole number from 0 to 9.")
    return int(number)
