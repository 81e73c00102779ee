"""A game's message: the invitation, or the board."""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import Component, View, card, lines, row
from bot.domain.game import AI, Game
from bot.domain.guild_settings import FREE_FACE
from bot.i18n import RelativeTime, Texts, texts_for
from engine.position import Mark, other

STYLES = {
    Action.ACCEPT: ButtonStyle.success,
    Action.REMATCH: ButtonStyle.primary,
    Action.RESIGN: ButtonStyle.danger,
}


def board_view(game: Game) -> View:
    t = texts_for(game.language)
    title = t("board.title", board=game.variant.name, count=game.variant.in_a_row)
    header = lines(f"### {title}", players(t, game))
    if game.invited:
        return card(header, *_invitation(t, game), colour=game.colour)
    status = lines(f"**{_status(t, game)}**", _rematch(t, game), _footnote(t, game))
    return card(header, *_cells(game), status, *_controls(t, game), colour=game.colour)


def ping_view(game: Game, user_id: int) -> View:
    t = texts_for(game.language)
    key = "ping.invited" if game.invited else "ping.playing"
    return card(t(key, player=_mention(t, user_id), link=game.link), colour=game.colour)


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
    assert game.expires_at is not None
    terms = t(
        "invitation.terms", time=t.duration(game.move_time), when=RelativeTime(game.expires_at)
    )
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
        ButtonId(Action.CELL, game.id, len(game.moves), cell).button(
            emoji=faces[mark],
            style=styles.get(cell, ButtonStyle.secondary),
            disabled=game.ending is not None,
        )
        for cell, mark in enumerate(game.board.cells)
    ]
    width = game.board.size
    return [row(*buttons[i : i + width]) for i in range(0, len(buttons), width)]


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
    if game.rematch_by is None or game.rematch_offer_ends_at is None:
        return None
    ends = RelativeTime(game.rematch_offer_ends_at)
    return t("board.rematch", player=_mention(t, game.rematch_by), when=ends)


def _footnote(t: Texts, game: Game) -> str | None:
    notes = []
    if game.moves:
        mark = face(game, other(game.board.turn))
        notes.append(t("board.last_move", mark=mark, cell=game.moves[-1] + 1))
    if game.move_due_at:
        notes.append(t("board.clock", when=RelativeTime(game.move_due_at)))
    elif game.expires_at:
        notes.append(t("board.idle", when=RelativeTime(game.expires_at)))
    if game.helped:
        notes.append(t("board.helped"))
    return "-# " + " · ".join(notes) if notes else None


def _controls(t: Texts, game: Game) -> list[Component]:
    offered = {
        Action.REMATCH: game.allows_rematch,
        Action.REVIEW: game.ending and game.moves,
        Action.HINT: not game.ending and not game.is_duel,
        Action.WHY: game.reasoning,
        Action.RESIGN: not game.ending,
    }
    buttons = [_button(t, game, action) for action, shown in offered.items() if shown]
    return [row(*buttons)] if buttons else []


def _button(t: Texts, game: Game, action: Action, label: str | None = None) -> Component:
    style = STYLES.get(action, ButtonStyle.secondary)
    return ButtonId(action, game.id).button(t(f"button.{label or action}"), style=style)
