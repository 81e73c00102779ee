"""Reading an Ultimate position, from a record of its moves or from a grid of its marks."""

from engine.board import LONGEST_TEXT
from engine.errors import EngineError
from engine.notation import tidied
from engine.variants.ultimate.board import UltimateBoard
from engine.variants.ultimate.notation.grid import is_grid, read_grid
from engine.variants.ultimate.notation.record import read_record


def read(text: str) -> UltimateBoard:
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise EngineError(
            'An Ultimate position is a short list of moves, such as "5-5 5-1", or a grid.'
        )
    text = tidied(text)
    return read_grid(text) if is_grid(text) else read_record(text)
