"""A game's message: the invitation, or the board."""

from discord import ButtonStyle

from bot.chat.buttons import Action, Press
from bot.chat.views.parts import Component, View, board_name, card, lines, row
from bot.game import AI, Game
from bot.server import FREE_FACE
from bot.texts import Moment, Texts, texts_for
from engine.board import IN_A_ROW, Mark, other

STYLES = {
    Action.ACCEPT: ButtonStyle.success,
    Action.REMATCH: ButtonStyle.primary,
    Action.RESIGN: ButtonStyle.danger,
}


def board_view(game: Game) -> View:
    t = texts_for(game.language)
    title = t("board.title", board=board_name(game.size), count=IN_A_ROW[game.size])
    header = lines(f"### {title}", players(t, game))
    if game.invited:
        return card(header, *_invitation(t, game), colour=game.colour)
    status = lines(f"**{_status(t, game)}**", _rematch(t, game), _footnote(t, game))
    return card(header, *_cells(game), status, _controls(t, game), colour=game.colour)


def players(t: Texts, game: Game) -> str:
    return f"{face(game, 'X')} {name(t, game, 'X')}  ·  {face(game, 'O')} {name(t, game, 'O')}"


def face(game: Game, mark: Mark) -> str:
    return game.x_face if mark == "X" else game.o_face


def name(t: Texts, game: Game, mark: Mark) -> str:
    if game.player(mark) == AI:
        return t("board.ai", level=t(f"level.{game.level}"))
    return _mention(t, game.player(mark))


def _mention(t: Texts, user_id: int | None) -> str:
    """No name that a person typed ever reaches a message."""
    return f"<@{user_id}>" if user_id else t("board.someone")


def _invitation(t: Texts, game: Game) -> list[str | Component]:
    people = {"host": _mention(t, game.host_id), "guest": _mention(t, game.guest_id)}
    if game.ending:
        return [f"**{t(f'ending.{game.ending}', **people)}**"]
    terms = t("invitation.terms", time=t.duration(game.move_time), when=Moment(game.deadline))
    if game.guest_id:
        key, answers = (
            "personal",
            [_button(t, game, Action.ACCEPT), _button(t, game, Action.DECLINE)],
        )
    else:
        key, answers = "open", [_button(t, game, Action.ACCEPT, "join")]
    return [
        lines(f"**{t(f'invitation.{key}', **people)}**", f"-# {terms}"),
        row(*answers, _button(t, game, Action.CANCEL)),
    ]


def _cells(game: Game) -> list[Component]:
    faces = {"X": game.x_face, "O": game.o_face, ".": FREE_FACE}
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
    return [row(*buttons[i : i + game.size]) for i in range(0, len(buttons), game.size)]


def _status(t: Texts, game: Game) -> str:
    if game.winner:
        winner, loser = name(t, game, game.winner), name(t, game, other(game.winner))
        return t(f"ending.{game.ending}", winner=winner, loser=loser)
    if game.ending:
        return t(f"ending.{game.ending}")
    turn = game.board.turn
    key = "board.thinking" if game.ai_to_move else "board.turn"
    return t(key, mark=face(game, turn), player=name(t, game, turn))


def _rematch(t: Texts, game: Game) -> str | None:
    if game.rematch_by is None:
        return None
    return t("board.rematch", player=_mention(t, game.rematch_by), when=Moment(game.deadline))


def _footnote(t: Texts, game: Game) -> str | None:
    notes = []
    if game.moves:
        mark = face(game, other(game.board.turn))
        notes.append(t("board.last_move", mark=mark, cell=game.moves[-1] + 1))
    if not game.ending:
        notes.append(t("board.idle" if game.level else "board.clock", when=Moment(game.deadline)))
    if game.helped:
        notes.append(t("board.helped"))
    return "-# " + " · ".join(notes) if notes else None


def _controls(t: Texts, game: Game) -> Component:
    offered = {
        Action.REMATCH: game.ending,
        Action.REVIEW: game.ending and game.moves,
        Action.HINT: not game.ending and game.level,
        Action.WHY: game.reasoning,
        Action.RESIGN: not game.ending,
    }
    return row(*(_button(t, game, action) for action, shown in offered.items() if shown))


def _button(t: Texts, game: Game, action: Action, label: str | None = None) -> Component:
    style = STYLES.get(action, ButtonStyle.secondary)
    return Press(action, game.id).button(t(f"button.{label or action}"), style=style)
