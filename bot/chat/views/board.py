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
    # No cell is disabled during play. Discord would fade its mark, and after a crash a click is
    # what wakes the AI.
    buttons = [
        Press(Action.CELL, game.id, len(game.moves), cell).button(
            emoji=faces[mark],
            style=styles.get(cell, ButtonStyle.secondary),
            disabled=game.ending is not None,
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
    notes = []
    if game.moves:
        mark = face(game, other(game.board.turn))
        notes.append(t("board.last_move", mark=mark, cell=game.moves[-1] + 1))
    if game.helped:
        notes.append(t("board.helped"))
    return "-# " + " · ".join(notes) if notes else None


def _controls(t: Texts, game: Game) -> ui.ActionRow[View]:
    def button(action: Action, style: ButtonStyle = ButtonStyle.secondary) -> ui.Button[View]:
        return Press(action, game.id).button(t(f"button.{action}"), style=style)

    why = [button(Action.WHY)] if game.reasoning else []
    if game.ending:
        review = [button(Action.REVIEW)] if game.moves else []
        return ui.ActionRow(button(Action.REMATCH, ButtonStyle.primary), *review, *why)
    hint = [button(Action.HINT)] if game.level else []
    return ui.ActionRow(*hint, *why, button(Action.RESIGN, ButtonStyle.danger))
