"""What it takes to draw a board, whether it is a game's or a puzzle's."""

from typing import NamedTuple

from bot.chat.views.buttons import Action, ButtonId
from bot.domain.game import Game
from engine.position import Position


class Actions(NamedTuple):
    """What a board's buttons do."""

    cell: Action
    pick: Action
    unpick: Action


IN_A_GAME = Actions(Action.CELL, Action.PICK, Action.UNPICK)


class Scene(NamedTuple):
    """A position, its look, and what its buttons stand for."""

    subject: int
    actions: Actions
    board: Position
    last_move: int | None
    picked: int | None
    is_over: bool
    x_face: str
    o_face: str

    def button_id(self, action: Action, value: int = 0) -> ButtonId:
        return ButtonId(action, self.subject, self.board.ply, value)


def scene_of(game: Game) -> Scene:
    last_move, is_over = game.moves[-1] if game.moves else None, game.ending is not None
    return Scene(
        game.id, IN_A_GAME, game.board, last_move, game.picked, is_over, game.x_face, game.o_face
    )
