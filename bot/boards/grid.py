"""An Ultimate board as a grid of emoji, for where its picture will not do."""

from bot.boards.cells import TRIED, USUAL, cell_name, faces
from bot.i18n import Texts
from bot.pictures.sight import Sight
from engine import UltimateBoard
from engine.position import SIDES, Mark, other

FREE, IN_PLAY, WINNING = "▫️", "🟨", "🟩"
LAST: dict[Mark, str] = {"X": "❎", "O": "🟢"}
CLOSED = {"X": "🟥", "O": "🟦", "=": "⬜"}
SHAPES = {"X": "#.#.#.#.#", "O": "####.####", "=": "###...###"}
"""A closed board is drawn as one large sign."""
STEPS = tuple(f"{n}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}" for n in range(1, 10))
"""They number the buttons, or one side's moves in a line, which has 18 cells at most."""
SIGNS = {FREE, IN_PLAY, WINNING, *LAST.values(), *CLOSED.values(), *STEPS}
ACROSS, DOWN = "\N{EN SPACE}\N{THIN SPACE}", "\n-# \N{ZERO WIDTH SPACE}\n"
"""The gaps between small boards. The second is a blank line of small print."""

_AS_DRAWN = sorted(range(81), key=UltimateBoard().place_of)


def emoji_grid(t: Texts, sight: Sight, x_face: str, o_face: str) -> str:
    """It ends with a line about the sign for the last move, which nobody could guess."""
    board, marks, moved = sight.board, faces(x_face, o_face), other(sight.board.turn)
    cells, boards, winning = board.cells, board.boards, board.winning_boards
    own = {side: face for side, face in (("X", x_face), ("O", o_face)) if face != USUAL[side]}

    def sign(cell: int) -> str:
        small, within = divmod(cell, 9)
        if cell in sight.steps:
            number, side = sight.steps[cell]
            return STEPS[number - 1] if side == board.turn else LAST[side]
        if cell in sight.numbers:
            return STEPS[sight.numbers[cell] - 1]
        if cell in sight.tried:
            return TRIED
        if cell == sight.last_move and not winning:
            return LAST[moved]
        if (state := boards[small]) in CLOSED:
            ink = WINNING if small in winning else own.get(state, CLOSED[state])
            return ink if SHAPES[state][within] == "#" else FREE
        if (mark := cells[cell]) in SIDES:
            return marks[mark]
        return IN_PLAY if small in sight.in_play else FREE

    signs = [sign(cell) for cell in _AS_DRAWN]
    for between in ("", ACROSS, "\n", DOWN):  # Each pass joins threes: cells first, and bands last.
        signs = [between.join(signs[first : first + 3]) for first in range(0, len(signs), 3)]
    if sight.last_move is None:
        return signs[0]
    shown, cell = marks[moved] if winning else LAST[moved], cell_name(board, sight.last_move)
    return f"{signs[0]}\n-# {t('board.last_move', mark=shown, cell=cell)}"
