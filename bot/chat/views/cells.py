"""A board's cells, as buttons.

No standard emoji is both a cross and bright enough on every button, in every theme. So the usual
marks are white letters, on a button of the side's colour.
"""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import Component, row
from bot.domain.game import Game
from bot.domain.guild_settings import FREE_FACE, GuildSettings
from bot.i18n import Texts
from engine.position import Mark, Position

_USUAL = {"X": GuildSettings.x_face, "O": GuildSettings.o_face}
_SIDE_STYLES = {"X": ButtonStyle.danger, "O": ButtonStyle.primary}
_BLUE_O = "\N{LARGE BLUE CIRCLE}"
_HAIR = "\N{HAIR SPACE}"
LABELS = {"X": f"X{_HAIR}", "O": "O", ".": f"{_HAIR}\N{MINUS SIGN}{_HAIR}"}
"""The spaces make all three equally wide, which keeps a board's columns straight."""

# A label is padded to make a larger target, and the dots on the last move are about as wide.
_ROOMY, _TIGHT = ("\N{FIGURE SPACE}", "\N{BULLET}"), ("\N{THIN SPACE}", "\N{MIDDLE DOT}")
_MOST_ROOMY = 4
"""A longer row of roomy buttons would wrap on a phone."""


def faces(x_face: str, o_face: str) -> dict[Mark, str]:
    """The emoji that stand for the two sides in a sentence. The usual O is blue, like its cells."""
    return {"X": x_face, "O": _BLUE_O if o_face == _USUAL["O"] and x_face != _BLUE_O else o_face}


def place_of(t: Texts, board: Position, cell: int) -> str:
    """Where to find a cell on a board that has no numbers."""
    down, across = divmod(cell, board.size)
    return t("board.place", row=down + 1, column=across + 1)


def cell_rows(game: Game) -> list[Component]:
    board, chosen = game.board, {"X": game.x_face, "O": game.o_face}
    winning, last = board.winning_cells, game.moves[-1:]
    pad, dot = _ROOMY if board.size <= _MOST_ROOMY else _TIGHT

    # Discord fades a disabled button, so no mark is ever disabled. During play no free cell is
    # either, because after a crash a click is what wakes the AI.
    def button(cell: int, mark: str) -> Component:
        button_id = ButtonId(Action.CELL, game.id, len(game.moves), cell)
        if mark == ".":
            label, emoji = (
                (pad + LABELS[mark] + pad, None) if chosen == _USUAL else (None, FREE_FACE)
            )
            return button_id.button(label, emoji=emoji, disabled=game.ending is not None)
        if chosen[mark] == _USUAL[mark]:
            around = dot if cell in last and not game.ending else pad
            style = ButtonStyle.success if cell in winning else _SIDE_STYLES[mark]
            return button_id.button(around + LABELS[mark] + around, style=style)
        style = ButtonStyle.primary if cell in last else ButtonStyle.secondary
        style = ButtonStyle.success if cell in winning else style
        return button_id.button(emoji=chosen[mark], style=style)

    buttons = [button(cell, mark) for cell, mark in enumerate(board.cells)]
    return [row(*buttons[i : i + board.size]) for i in range(0, len(buttons), board.size)]
