"""Ultimate in a message: the whole game, and nine numbered buttons that play in it."""

from typing import cast

from discord import ButtonStyle

from bot import pictures
from bot.boards import cells as square
from bot.boards.cells import TRIED, BoardAction, Layout, Scene, cell_name, in_rows, mark_button
from bot.boards.grid import SIGNS, STEPS, emoji_grid
from bot.chat.parts import ButtonId, Component, Drawing, lines, row
from bot.i18n import Texts
from bot.pictures.sight import Sight
from engine import UltimateBoard
from engine.position import SIDES, Mark, Position, other
from engine.variants import AnyVariant
from engine.variants.ultimate.board import DRAWN

LONGEST_FACE = 36
"""A message holds 4,000 characters, and a face may fill most of the 81 cells."""
_CENTRALITY = (0, 1, 0, 1, 2, 1, 0, 1, 0)


class UltimateLayout(Layout):
    """With a free choice the buttons stand for the small boards, until one is picked."""

    is_tall = True

    def title(self, t: Texts, variant: AnyVariant) -> str:
        return t("ultimate.title")

    def goal(self, t: Texts, variant: AnyVariant) -> str:
        return t("ultimate.goal")

    def faces(self, x_face: str, o_face: str) -> dict[Mark, str]:
        return super().faces(*_legible(x_face, o_face))

    def cells(self, t: Texts, scene: Scene, *, with_back: bool = True) -> list[str | Component]:
        x_face, o_face = _legible(scene.x_face, scene.o_face)
        scene = scene._replace(x_face=x_face, o_face=o_face)
        sight = sight_of(scene)
        grid = emoji_grid(t, sight, x_face, o_face)
        # A picture could not show a server's own emoji.
        whole = Drawing(grid, lambda: pictures.live_picture(sight), _description(t, sight))
        parts: list[str | Component] = [whole if scene.has_usual_marks else grid]
        if len(sight.in_play) > 1:
            parts += in_rows([_board_button(scene, small) for small in range(9)], 3)
        elif sight.in_play:
            parts += in_rows([_cell_button(scene, 9 * sight.in_play[0] + n) for n in range(9)], 3)
        return [*parts, row(*back)] if with_back and (back := self.back(t, scene)) else parts

    def back(self, t: Texts, scene: Scene) -> list[Component]:
        if len(_in_play(scene)) == 1 and scene.board.boards_to_pick:
            return [scene.button_id(BoardAction.UNPICK).button(t("button.unpick"))]
        return []

    def guidance(self, t: Texts, scene: Scene) -> str | None:
        """Numbered cells need no words. The same numbers on whole boards do."""
        return t("ultimate.choose") if len(_in_play(scene)) > 1 else None

    def place_of(self, t: Texts, board: Position, cell: int) -> str:
        small, within = divmod(cell, 9)
        return t("ultimate.place", board=t(f"spot.{small + 1}"), cell=t(f"spot.{within + 1}"))

    def last_move(self, t: Texts, scene: Scene) -> str:
        assert scene.last_move is not None
        mark = self.faces(scene.x_face, scene.o_face)[other(scene.board.turn)]
        return t("board.last_move", mark=mark, cell=cell_name(scene.board, scene.last_move))


def sight_of(scene: Scene) -> Sight:
    board, in_play = _board(scene), _in_play(scene)
    free = [cell for cell in board.legal_moves if cell not in scene.tried]
    if len(in_play) > 1:  # A board's number stands on a free cell, where it hides nothing.
        best_last = sorted(
            board.legal_moves, key=lambda cell: (cell in free, _CENTRALITY[cell % 9])
        )
        spots = {cell // 9 + 1: cell for cell in best_last}
        numbers = {cell: number for number, cell in spots.items()}
    else:
        numbers = {cell: cell % 9 + 1 for cell in free if cell // 9 in in_play}
    steps = {cell: scene.step_of(cell) for cell in scene.line}
    return Sight(board, scene.last_move, in_play, numbers, scene.tried, steps)


def _board(scene: Scene) -> UltimateBoard:
    return cast(UltimateBoard, scene.board)


def _legible(x_face: str, o_face: str) -> tuple[str, str]:
    """The usual marks, if a server's own would not fit or would mean something else here."""
    if all(len(face) <= LONGEST_FACE and face not in SIGNS for face in (x_face, o_face)):
        return x_face, o_face
    return square.USUAL["X"], square.USUAL["O"]


def _in_play(scene: Scene) -> tuple[int, ...]:
    boards = () if scene.is_over else _board(scene).boards_in_play
    return (scene.picked,) if scene.picked in boards else boards


def _description(t: Texts, sight: Sight) -> str:
    """The position in words, for someone who cannot see the picture."""
    board, marks = sight.board, sight.board.cells

    def contents(small: int) -> str:
        if (state := board.boards[small]) in SIDES:
            return t("ultimate.alt_won", mark=state)
        if state == DRAWN:
            return t("ultimate.alt_drawn")
        held = {s: [str(n + 1) for n in range(9) if marks[9 * small + n] == s] for s in SIDES}
        sides = [f"{side} {', '.join(cells)}" for side, cells in held.items() if cells]
        return t.in_order("; ".join(sides)) or t("ultimate.alt_empty")

    said = [t("ultimate.alt")]
    if (last := sight.last_move) is not None:
        said.append(t("board.last_move", mark=marks[last], cell=board.name_of(last)))
    if len(sight.in_play) == 1:
        said.append(t("ultimate.alt_next", mark=board.turn, number=sight.in_play[0] + 1))
    said += (t("ultimate.alt_board", number=n + 1, contents=contents(n)) for n in range(9))
    return lines(*said)


def _board_button(scene: Scene, small: int) -> Component:
    button_id = scene.button_id(BoardAction.PICK, small)
    if (state := _board(scene).boards[small]) in SIDES:
        return mark_button(button_id, scene, state)
    if state == DRAWN:
        return button_id.button(square.label_for(scene, DRAWN), disabled=True)
    # The colour tells a finger that these are boards, and no longer cells.
    return _number_button(button_id, scene, small, ButtonStyle.success)


def _cell_button(scene: Scene, cell: int) -> Component:
    button_id = scene.button_id(BoardAction.CELL, cell)
    if (mark := scene.board.cells[cell]) in SIDES:
        return mark_button(button_id, scene, mark, last=cell == scene.last_move)
    if cell in scene.tried:
        return button_id.button(emoji=TRIED)
    return _number_button(button_id, scene, cell % 9, ButtonStyle.secondary)


def _number_button(button_id: ButtonId, scene: Scene, place: int, style: ButtonStyle) -> Component:
    """It has the same kind of face as the marks, which keeps the columns straight."""
    emoji = None if scene.has_usual_marks else STEPS[place]
    return button_id.button(square.label_for(scene, place + 1), emoji=emoji, style=style)
