"""Finding the lines in a file, however it was saved."""

import gzip
import io
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import cast

import webencodings

from engine.errors import EngineError

MAX_BYTES = 1 << 30
MAX_LINE = 4096
MAX_BLANK_ROWS = 1 << 21  # This is twice the height of a spreadsheet.
CHUNK = 1 << 20
NOTHING = ' \t\r\n\xa0,;|"\x1a'

# Each kind of file begins with these bytes.
_GZIP = b"\x1f\x8b"
_ZIP_OR_OLD_EXCEL = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_TOO_BIG = f"it is over the limit of {MAX_BYTES >> 30} GiB, unpacked. Import fewer games."

Lines = Iterable[tuple[int, str]]


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    blanks = 0
    for number, line in enumerate(_lines(pieces_of(path)), 1):
        if len(line) > MAX_LINE:
            raise EngineError(f"line {number}: it is longer than {MAX_LINE:,} characters.")
        if line.strip(NOTHING):
            yield number, line
        elif (blanks := blanks + 1) > MAX_BLANK_ROWS:
            raise EngineError(f"line {number}: more than {MAX_BLANK_ROWS:,} rows are blank.")


def pieces_of(path: Path) -> Iterator[str]:
    """The file's text, a piece at a time."""
    if path.stat().st_size > MAX_BYTES:
        raise EngineError(_TOO_BIG)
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
