"""Reading the rows of the article's CSV, however a spreadsheet has saved them."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache

from engine.errors import EngineError
from engine.learning.logfile.forks import NO_FORK
from engine.learning.logfile.rows import CELLS, EXAMPLE, Row
from engine.learning.logfile.text import NOTHING, Lines

_BOARD = re.compile(r"\[[^\]]*\]")


def numbered_rows(lines: Lines) -> Iterator[tuple[int, Row]]:
    parse = lru_cache(maxsize=1 << 17)(_parse)  # Most lines of a large log are repeats.
    for number, line in lines:
        try:
            yield number, parse(line)
        except EngineError as error:
            raise EngineError(f"line {number}: {error}") from None


def holds_a_board(line: str) -> bool:
    """A game of nine moves may be in brackets too, but then nothing else is on its line."""
    in_brackets = any(found.count(",") == CELLS - 1 for found in _BOARD.findall(line))
    return in_brackets and bool(_BOARD.sub("", line).strip(NOTHING))


def _parse(line: str) -> Row:
    # The board has commas of its own, and a spreadsheet quotes it only if it must. Without it,
    # any other separator on the line outranks the comma, which is then a decimal comma.
    board = _BOARD.search(line)
    rest = _BOARD.sub("board", line, count=1)
    separator = next((mark for mark in ";\t|" if mark in rest.strip()), ",")
    fields = next(
        csv.reader(
            [rest.strip(NOTHING.replace('"', ""))], delimiter=separator, skipinitialspace=True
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
