"""A board's cells, as buttons, and the layout of a square board.

No standard emoji is both a cross and bright enough on every button, in every theme. So the usual
marks are white letters, on a button of the side's colour.
"""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from discord import ButtonStyle

from bot.chat.parts import ButtonId, Component, row
from bot.games.game import Game
from bot.games.guilds import FREE_FACE, GuildSettings
from bot.games.turn_numbers import turn_offset
from bot.i18n import Texts
from engine.position import SIDES, Mark, Position, other
from engine.variants import AnyVariant


class BoardAction(StrEnum):
    CELL = "cell"
    PICK = "pick"
    UNPICK = "unpick"
    RESIGN = "resign"
    ASK_RESIGN = "askresign"
    CONFIRM_RESIGN = "confirmresign"
    PLAY_ON = "playon"
    ACCEPT = "accept"
    NOTICES = "notices"
    PLAY = "play"


class Scene(NamedTuple):
    """A position, its look, and what its buttons stand for."""

    subject: int
    board: Position
    last_move: int | None
    picked: int | None
    is_over: bool
    x_face: str
    o_face: str
    prefix: str = ""
    """It starts each button's action, so that a board that is no game's has its own handlers."""
    tried: Collection[int] = ()
    """These free cells are marked as wrong moves."""
    line: Sequence[int] = ()
    """These moves, of each side in turn, are shown as the way on from a board that is over."""
    turn_offset: int = 0

    @property
    def has_usual_marks(self) -> bool:
        return {"X": self.x_face, "O": self.o_face} == USUAL

    def button_id(self, action: BoardAction, value: int = 0) -> ButtonId:
        return ButtonId(
            self.prefix + action, self.subject, self.board.ply + self.turn_offset, value
        )

    def step_of(self, cell: int) -> tuple[int, Mark]:
        """Whose move in the line this is, and its number. A reply shares that of its move."""
        earlier, is_reply = divmod(self.line.index(cell), 2)
        return earlier + 1, other(self.board.turn) if is_reply else self.board.turn


def scene_of(game: Game) -> Scene:
    last_move, is_over, look = game.moves[-1] if game.moves else None, bool(game.ending), game.look
    shown = game.board, last_move, game.picked, is_over, look.x_face, look.o_face
    return Scene(game.id, *shown, turn_offset=turn_offset(game))


USUAL = {"X": GuildSettings.x_face, "O": GuildSettings.o_face}
TRIED = "\N{NO ENTRY SIGN}"
_SIDE_STYLES = {"X": ButtonStyle.danger, "O": ButtonStyle.primary}
_BLUE_O = "\N{LARGE BLUE CIRCLE}"
_HAIR = "\N{HAIR SPACE}"
LABELS = {"X": f"X{_HAIR}", "O": "O", ".": f"{_HAIR}\N{MINUS SIGN}{_HAIR}"}
"""The spaces make all three equally wide, which keeps a board's columns straight."""

# A label is padded to make a larger target, and the dots on the last move are about as wide.
_ROOMY, _TIGHT = ("\N{FIGURE SPACE}", "\N{BULLET}"), ("\N{THIN SPACE}", "\N{MIDDLE DOT}")
_MOST_ROOMY = 4
"""A longer row of roomy buttons would wrap on a phone."""
_LONGEST_ROW = 5


def faces(x_face: str, o_face: str) -> dict[Mark, str]:
    """The emoji that stand for the two sides in a sentence. The usual O is blue, like its cells."""
    return {"X": x_face, "O": _BLUE_O if o_face == USUAL["O"] and x_face != _BLUE_O else o_face}


def cell_name(board: Position, cell: int) -> str:
    return board.name_of(cell).replace("-", "\N{NON-BREAKING HYPHEN}")


def mark_button(
    button_id: ButtonId, scene: Scene, mark: Mark, *, last: bool = False, winning: bool = False
) -> Component:
    """Discord fades a disabled button, so no mark is ever disabled."""
    face = scene.x_face if mark == "X" else scene.o_face
    if face == USUAL[mark]:
        pad, dot = _padding(scene)
        around = dot if last and not scene.is_over else pad
        style = ButtonStyle.success if winning else _SIDE_STYLES[mark]
        return button_id.button(around + LABELS[mark] + around, style=style)
    style = ButtonStyle.primary if last else ButtonStyle.secondary
    return button_id.button(emoji=face, style=ButtonStyle.success if winning else style)


def in_rows(buttons: list[Component], across: int) -> list[str | Component]:
    return [row(*buttons[first : first + across]) for first in range(0, len(buttons), across)]


def label_for(scene: Scene, sign: object) -> str:
    """A digit, or a sign of that width, made as wide as a mark."""
    pad, _ = _padding(scene)
    return f"{pad}{_HAIR}{sign}{_HAIR}{pad}"


def _step_button(button_id: ButtonId, scene: Scene, cell: int) -> Component:
    number, mark = scene.step_of(cell)
    style = ButtonStyle.success if mark == scene.board.turn else _SIDE_STYLES[mark]
    return button_id.button(label_for(scene, number), style=style)


def _padding(scene: Scene) -> tuple[str, str]:
    if scene.board.size > _LONGEST_ROW:  # Its buttons are one small board, maybe among emoji.
        return _ROOMY if scene.has_usual_marks else _TIGHT
    return _ROOMY if scene.board.size <= _MOST_ROOMY else _TIGHT


class Layout:
    """How a variant looks in a message. This one gives every cell a button."""

    is_tall = False
    """Its cells point out the last move, and leave a phone room for little else."""

    def title(self, t: Texts, variant: AnyVariant) -> str:
        return t("board.title", board=variant.name, count=variant.in_a_row)

    def goal(self, t: Texts, variant: AnyVariant) -> str:
        return t("board.goal", number=variant.in_a_row)

    def faces(self, x_face: str, o_face: str) -> dict[Mark, str]:
        return faces(x_face, o_face)

    def cells(self, t: Texts, scene: Scene, *, with_back: bool = True) -> list[str | Component]:
        """They end with a row for `back`, unless the caller has room for that in one of its own."""
        board, is_usual = scene.board, scene.has_usual_marks
        winning, last, (pad, _) = board.winning_cells, scene.last_move, _padding(scene)
        label, emoji = (pad + LABELS["."] + pad, None) if is_usual else (None, FREE_FACE)

        # During play no free cell is disabled, because after a crash a click is what wakes the AI.
        def button(cell: int, mark: str) -> Component:
            button_id = scene.button_id(BoardAction.CELL, cell)
            if cell in scene.line:
                return _step_button(button_id, scene, cell)
            if cell in scene.tried:
                return button_id.button(emoji=TRIED)
            if mark not in SIDES:
                return button_id.button(label, emoji=emoji, disabled=scene.is_over)
            return mark_button(button_id, scene, mark, last=cell == last, winning=cell in winning)

        return in_rows([button(cell, mark) for cell, mark in enumerate(board.cells)], board.size)

    def back(self, t: Texts, scene: Scene) -> list[Component]:
        """The button that takes back the pick of a small board, if one has been picked."""
        return []

    def guidance(self, t: Texts, scene: Scene) -> str | None:
        """What a newcomer needs to know to make the next move."""
        return None

    def last_move(self, t: Texts, scene: Scene) -> str:
        board, cell = scene.board, scene.last_move
        assert cell is not None
        mark = self.faces(scene.x_face, scene.o_face)[other(board.turn)]
        words = t("board.last_move", mark=mark, cell=cell_name(board, cell))
        return f"{words} ({self.place_of(t, board, cell)})"

    def place_of(self, t: Texts, board: Position, cell: int) -> str:
        """Where to find a cell on a board that has no numbers."""
        down, across = board.place_of(cell)
        return t("board.place", row=down + 1, column=across + 1)
