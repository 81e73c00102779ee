"""Ultimate in a message: the whole game as a grid of emoji, and nine buttons that play in it.

It needs no picture, so the board can be redrawn where the bot may not attach files.
"""

from typing import cast

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.cells import LABELS, USUAL, Layout, cell_name, faces, in_rows, mark_button
from bot.chat.views.parts import Component, lines, row
from bot.domain.game import Game
from bot.i18n import Texts
from engine import UltimateBoard
from engine.position import SIDES, Mark, Position, other

FREE, IN_PLAY, WINNING = "▫️", "🟨", "🟩"
LAST: dict[Mark, str] = {"X": "❎", "O": "🟢"}
WON: dict[Mark, str] = {"X": "🟥", "O": "🟦"}
SHAPES = {"X": "#.#.#.#.#", "O": "####.####"}
"""A won board is drawn as one large mark."""
ARROWS = ("↖️", "⬆️", "↗️", "⬅️", "⏺️", "➡️", "↙️", "⬇️", "↘️")
ANYWHERE, ENDS_THE_GAME = "🆓", "🏁"
ACROSS, DOWN = "\N{EN SPACE}\N{THIN SPACE}", "\n-# \N{ZERO WIDTH SPACE}\n"
"""These are the gaps between small boards. The second is a blank line of small print."""

LONGEST_FACE = 36
"""A message holds 4,000 characters, and a face may fill most of the 81 cells."""
_TAKEN = {FREE, IN_PLAY, WINNING, ANYWHERE, ENDS_THE_GAME, *LAST.values(), *WON.values(), *ARROWS}


class UltimateLayout(Layout):
    """With a free choice the buttons stand for the small boards, until one is picked."""

    def title(self, t: Texts, game: Game) -> str:
        return t("ultimate.title")

    def faces(self, game: Game) -> dict[Mark, str]:
        return super().faces(_legible(game))

    def cells(self, t: Texts, game: Game) -> list[str | Component]:
        game = _legible(game)
        if game.ending:
            return [_grid(game)]
        shown = _in_play(game)
        if len(shown) > 1:
            return [_grid(game), *in_rows([_board_button(game, each) for each in range(9)], 3)]
        buttons = [_cell_button(game, 9 * shown[0] + cell) for cell in range(9)]
        parts = [_grid(game), *in_rows(buttons, 3)]
        if game.board.boards_to_pick:
            back = ButtonId(Action.UNPICK, game.id, len(game.moves))
            parts.append(row(back.button(t("button.unpick"))))
        return parts

    def guidance(self, t: Texts, game: Game) -> str | None:
        if game.ending or game.ai_to_move:
            return None
        shown, waiting = _in_play(game), self.faces(game)[other(game.board.turn)]
        if len(shown) > 1:
            task, notes = t("ultimate.pick"), [t("ultimate.boards")]
        else:
            signs = {_destination(game, c) for c in game.board.legal_moves if c // 9 == shown[0]}
            task = t("ultimate.play", where=t(f"spot.{shown[0] + 1}"))
            legends = {"arrows": set(ARROWS), "anywhere": {ANYWHERE}, "ends": {ENDS_THE_GAME}}
            notes = [t(f"ultimate.{key}", mark=waiting) for key in legends if legends[key] & signs]
        if len(game.moves) < len(SIDES):
            notes.append(t("ultimate.goal"))
        return lines(task, "-# " + " ".join(notes))

    def last_move(self, t: Texts, game: Game) -> str:
        board, cell = game.board, game.moves[-1]
        mark = self.faces(game)[other(board.turn)]
        sign = "" if board.winner else f"{LAST[other(board.turn)]} "
        return sign + t("board.last_move", mark=mark, cell=cell_name(board, cell))

    def place_of(self, t: Texts, board: Position, cell: int) -> str:
        small, within = divmod(cell, 9)
        return t("ultimate.place", board=t(f"spot.{small + 1}"), cell=t(f"spot.{within + 1}"))


def _board(game: Game) -> UltimateBoard:
    return cast(UltimateBoard, game.board)


def _legible(game: Game) -> Game:
    """With the usual marks, if a server's own would not fit or would mean something else here."""
    if all(len(face) <= LONGEST_FACE and face not in _TAKEN for face in (game.x_face, game.o_face)):
        return game
    return game._replace(x_face=USUAL["X"], o_face=USUAL["O"])


def _in_play(game: Game) -> tuple[int, ...]:
    boards = () if game.ending else _board(game).boards_in_play
    return (game.picked,) if game.picked in boards else boards


def _grid(game: Game) -> str:
    board, in_play = _board(game), _in_play(game)
    marks = faces(game.x_face, game.o_face)
    cells, boards, winning = board.cells, board.boards, board.winning_boards
    own: dict[Mark, str] = {"X": game.x_face, "O": game.o_face}

    def sign(cell: int) -> str:
        small, within = divmod(cell, 9)
        if cell in game.moves[-1:] and not winning:
            return LAST[other(board.turn)]
        if (owner := boards[small]) in SIDES:
            ink = WON[owner] if own[owner] == USUAL[owner] else own[owner]
            return (WINNING if small in winning else ink) if SHAPES[owner][within] == "#" else FREE
        if (mark := cells[cell]) in SIDES:
            return marks[mark]
        return IN_PLAY if small in in_play else FREE

    signs = [sign(cell) for cell in sorted(range(81), key=board.place_of)]
    for between in ("", ACROSS, "\n", DOWN):  # Each pass joins threes: cells first, and bands last.
        signs = [between.join(signs[first : first + 3]) for first in range(0, len(signs), 3)]
    return signs[0]


def _board_button(game: Game, small: int) -> Component:
    button_id = ButtonId(Action.PICK, game.id, len(game.moves), small)
    if (owner := _board(game).boards[small]) in SIDES:
        return mark_button(button_id, game, owner)
    if small in game.board.boards_to_pick:
        return button_id.button(emoji=IN_PLAY)
    return button_id.button(LABELS["."], disabled=True)


def _cell_button(game: Game, cell: int) -> Component:
    button_id = ButtonId(Action.CELL, game.id, len(game.moves), cell)
    if (mark := game.board.cells[cell]) in SIDES:
        return mark_button(button_id, game, mark, last=cell in game.moves[-1:])
    return button_id.button(emoji=_destination(game, cell))


def _destination(game: Game, cell: int) -> str:
    """Where a move sends the other side."""
    after = _board(game).play(cell)
    if after.is_over:
        return ENDS_THE_GAME
    return ANYWHERE if after.target is None else ARROWS[after.target]
