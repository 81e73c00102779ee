"""A game's message."""

from discord import ButtonStyle, ui

from bot.chat.buttons import Action, Press
from bot.chat.views.parts import View, board_name, card, lines
from bot.game import AI, Game
from bot.texts import Texts, texts_for
from engine.board import Mark, other

FREE = "\N{HEAVY MINUS SIGN}"  # An emoji like the marks, so that the columns are even.
MARKS = {"X": "❌", "O": "⭕"}


def board_view(game: Game) -> View:
    t = texts_for(game.language)
    header = lines(
        f"### {t('board.title')} · {board_name(game.size)}",
        f"{face(game, 'X')} {name(t, game, 'X')}  ·  {face(game, 'O')} {name(t, game, 'O')}",
    )
    status = lines(f"**{_status(t, game)}**", _footnote(t, game))
    return card(header, *_cells(game), status, _controls(t, game))


def face(game: Game, mark: Mark) -> str:
    return MARKS[mark]


def name(t: Texts, game: Game, mark: Mark) -> str:
    """A mention: no name that a person typed ever reaches a message."""
    player = game.player(mark)
    return t("board.ai", level=t(f"level.{game.level}")) if player == AI else f"<@{player}>"


def _cells(game: Game) -> list[ui.ActionRow[View]]:
    faces = {"X": face(game, "X"), "O": face(game, "O"), ".": FREE}
    styles = dict.fromkeys(game.moves[-1:], ButtonStyle.primary)
    styles |= dict.fromkeys(game.board.winning_cells, ButtonStyle.success)
    # Free cells stay enabled while the AI thinks: after a crash, a click is what wakes it.
    buttons = [
        Press(Action.CELL, game.id, len(game.moves), cell).button(
            emoji=faces[mark],
            style=styles.get(cell, ButtonStyle.secondary),
            disabled=mark != "." or game.ending is not None,
        )
        for cell, mark in enumerate(game.board.cells)
    ]
    return [ui.ActionRow(*buttons[i : i + game.size]) for i in range(0, len(buttons), game.size)]


def _status(t: Texts, game: Game) -> str:
    if game.ending:
        winner = game.winner or "X"
        loser = other(winner)
        return t(f"ending.{game.ending}", winner=name(t, game, winner), loser=name(t, game, loser))
    turn = game.board.turn
    key = "board.thinking" if game.ai_to_move else "board.turn"
    return t(key, mark=face(game, turn), player=name(t, game, turn))


def _footnote(t: Texts, game: Game) -> str | None:
    if not game.moves:
        return None
    mark = face(game, other(game.board.turn))
    return "-# " + t("board.last_move", mark=mark, cell=game.moves[-1] + 1)


def _controls(t: Texts, game: Game) -> ui.ActionRow[View]:
    action = Action.REMATCH if game.ending else Action.RESIGN
    style = ButtonStyle.primary if game.ending else ButtonStyle.danger
    return ui.ActionRow(
        Press(action, game.id, len(game.moves)).button(t(f"button.{action}"), style=style)
    )
