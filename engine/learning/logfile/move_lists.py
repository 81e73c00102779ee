"""Reading plain lists of moves: a game to a line, such as 1,4,2,5,3, with cells from 1."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from engine.errors import EngineError
from engine.learning.logfile.replay import REPORT_EVERY
from engine.learning.logfile.rows import CELLS, SIZE
from engine.learning.logfile.text import Lines
from engine.learning.selfplay import Moves, whole_game

EXAMPLE = "1,4,2,5,3"

_SEPARATORS = re.compile(r"""[\s,;|"'\[\]\x1a]+""")
# A spreadsheet may write 4 as 4.0 or 4E+00, or as 4,0 where something else separates the columns.
_POINT_ZERO = re.compile(r"(?<=\d)(\.0+)?([eE]\+00)?\b")
_COMMA_ZERO = re.compile(r"(?<=\d),0+\b")
_REMARKS = ("# ", "```")


def is_meant_as_a_game(line: str) -> bool:
    """A title or a header is mostly words, and a game with a slip in it is still mostly cells."""
    fields = [field for field in _SEPARATORS.split(_POINT_ZERO.sub("", line)) if field]
    cells = sum(len(field) == 1 and field.isdigit() for field in fields)
    return 2 * cells > len(fields)


def read(lines: Lines, progress: Callable[[int], None]) -> Moves:
    parse = lru_cache(maxsize=1 << 17)(_parse)
    rows, count = bytearray(), 0
    games = ((number, line) for number, line in lines if not line.startswith(_REMARKS))
    for count, (number, line) in enumerate(games, 1):
        try:
            rows += parse(line)
        except EngineError as error:
            raise EngineError(f"line {number}: {error}") from None
        if count % REPORT_EVERY == 0:
            progress(count)
    progress(count)
    return np.frombuffer(rows, dtype=np.int8).reshape(-1, CELLS)


def _parse(line: str) -> bytes:
    line = _POINT_ZERO.sub("", line)
    if re.search(r'[;\t|"]', line):
        line = _COMMA_ZERO.sub("", line)
    cells = [field for field in _SEPARATORS.split(line) if field]
    if stray := next((cell for cell in cells if not re.fullmatch("[1-9]", cell)), None):
        raise EngineError(f"{stray!r} is not a cell. Cells count from 1 to 9, as in {EXAMPLE}")
    return whole_game([int(cell) - 1 for cell in cells], SIZE)
