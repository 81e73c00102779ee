"""A game's message: the invitation, or the board."""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.layouts import layout_of
from bot.chat.views.parts import Component, View, card, lines, row
from bot.chat.views.people import mention
from bot.chat.views.scene import scene_of
from bot.domain.game import AI, Game
from bot.domain.next_steps import LEVEL_CODES, Step, is_best_possible, next_steps
from bot.i18n import RelativeTime, Texts, texts_for
from engine.position import SIDES, Mark, other
from engine.variant import APPRENTICE

STYLES = {
    Action.ACCEPT: ButtonStyle.success,
    Action.REMATCH: ButtonStyle.primary,
}


def board_view(game: Game) -> View:
    t, layout, scene = texts_for(game.language), layout_of(game.variant), scene_of(game)
    cup = "🏆 " if game.tournament_id else ""
    header = lines(f"### {cup}{layout.title(t, game.variant)}", players(t, game))
    if game.invited:
        return card(header, *_invitation(t, game), colour=game.colour)
    below = lines(
        f"**{status(t, game)}**",
        None if game.ai_to_move else layout.guidance(t, scene),
        _moral(t, game),
        _ratings(t, game),
        _in_standings(t, game),
        game.draw_by and t("board.draw", player=name(t, game, game.draw_by)),
        _rematch(t, game),
        _footnote(t, game),
    )
    return card(header, *layout.cells(t, scene), below, *_controls(t, game), colour=game.colour)


def pointer_view(game: Game) -> View:
    """What is left in the message that a board was brought down from."""
    t = texts_for(game.language)
    return card(lines(players(t, game), t("board.moved", link=game.link)), colour=game.colour)


def confirm_resign_view(t: Texts, game: Game) -> View:
    play_on = _button(t, game, Action.PLAY_ON)
    resign = ButtonId(Action.CONFIRM_RESIGN, game.id)
    return card(
        t("resign.question", link=game.link),
        row(play_on, resign.button(t("button.resign"), style=ButtonStyle.danger)),
    )


def players(t: Texts, game: Game) -> str:
    return f"{face(game, 'X')} {name(t, game, 'X')}  ·  {face(game, 'O')} {name(t, game, 'O')}"


def face(game: Game, mark: Mark) -> str:
    return layout_of(game.variant).faces(game.x_face, game.o_face)[mark]


def name(t: Texts, game: Game, mark: Mark) -> str:
    if game.player(mark) == AI:
        level = t(f"level.{game.level}")
        return f"{game.ai_name} ({level})" if game.ai_name else t("board.ai", level=level)
    return mention(t, game.player(mark))


def _invitation(t: Texts, game: Game) -> list[str | Component]:
    people = {"host": mention(t, game.host_id), "guest": mention(t, game.guest_id)}
    if game.ending:
        return [lines(f"**{t(f'ending.{game.ending}', **people)}**", _in_standings(t, game))]
    assert game.expires_at is not None
    terms = t(
        "invitation.terms", time=t.duration(game.move_time), when=RelativeTime(game.expires_at)
    )
    if game.tournament_id:
        key, answers = "tournament", [_button(t, game, Action.ACCEPT, "opengame")]
    elif game.guest_id:
        actions = (Action.ACCEPT, Action.DECLINE, Action.CANCEL)
        key, answers = "personal", [_button(t, game, action) for action in actions]
    else:
        key = "open"
        answers = [_button(t, game, Action.ACCEPT, "join"), _button(t, game, Action.CANCEL)]
    return [lines(f"**{t(f'invitation.{key}', **people)}**", f"-# {terms}"), row(*answers)]


def status(t: Texts, game: Game) -> str:
    if game.winner:
        winner, loser = name(t, game, game.winner), name(t, game, other(game.winner))
        return t(f"ending.{game.ending}", winner=winner, loser=loser)
    if game.ending:
        return t(f"ending.{game.ending}")
    turn = game.board.turn
    key = "board.thinking" if game.ai_to_move else "board.turn"
    return t(key, mark=face(game, turn), player=name(t, game, turn))


def _moral(t: Texts, game: Game) -> str | None:
    """What the apprentice has learned from the game, or what the player might."""
    if is_best_possible(game):
        advice = f" {t('board.try_apprentice')}" * (APPRENTICE in game.variant.levels)
        return t("board.best_possible") + advice
    if not (game.is_against_apprentice and game.ending):
        return None
    number = game.lesson_number
    if game.lesson in ("loses", "wins") and 0 < number <= len(game.moves):
        cell = game.moves[number - 1]
        where = layout_of(game.variant).place_of(t, game.board, cell)
        return "🎓 " + t(f"lesson.{game.lesson}", cell=cell + 1, place=where, number=number)
    kind = game.lesson if game.lesson in ("positions", "nothing") else "unfinished"
    return "🎓 " + t(f"lesson.{kind}", count=number)


def _ratings(t: Texts, game: Game) -> str | None:
    sides = {mark: game.rating_of(mark) for mark in SIDES}
    changes = [
        f"{face(game, mark)} {t.number(points)} (**{signed(t, change)}**)"
        for mark, (points, change) in sides.items()
        if points is not None
    ]
    if not changes:
        return None
    early = "-# " + t("board.early") if game.was_given_up_early else None
    return lines("-# " + t("board.ratings"), *changes, early)


def signed(t: Texts, change: int) -> str:
    return ("\N{MINUS SIGN}" if change < 0 else "+") + t.number(abs(change))


def _in_standings(t: Texts, game: Game) -> str | None:
    """A tournament gives points even for a game that has no result."""
    is_unclear = game.tournament_id and game.ending and not game.has_result
    return "-# " + t("board.in_standings") if is_unclear else None


def _rematch(t: Texts, game: Game) -> str | None:
    if game.rematch_by is None or game.rematch_offer_ends_at is None:
        return None
    ends = RelativeTime(game.rematch_offer_ends_at)
    return t("board.rematch", player=mention(t, game.rematch_by), when=ends)


def _footnote(t: Texts, game: Game) -> str:
    notes = []
    if game.moves:
        notes.append(layout_of(game.variant).last_move(t, scene_of(game)))
    if game.move_due_at:
        notes.append(t("board.clock", when=RelativeTime(game.move_due_at)))
    elif game.expires_at:
        notes.append(t("board.idle", when=RelativeTime(game.expires_at)))
    if game.helped:
        notes.append(t("board.helped"))
    return lines(*(f"-# {note}" for note in notes))


def _controls(t: Texts, game: Game) -> list[Component]:
    if game.ending:
        offered = {
            Action.REMATCH: game.allows_rematch,
            Action.REVIEW: game.moves,
            Action.WHY: game.reasoning,
        }
        buttons = [_button(t, game, action) for action, shown in offered.items() if shown]
        steps = [_step_button(t, game, step) for step in next_steps(game)]
        return [row(*each) for each in (buttons, steps) if each]
    # Each keeps its place for the whole game, so that no finger lands on Resign by habit.
    resign = _button(t, game, Action.ASK_RESIGN if game.moves else Action.RESIGN, "resign")
    if game.is_duel:
        label = t("button.agree" if game.draw_by else "button.draw")
        return [row(resign, ButtonId(Action.DRAW, game.id, len(game.moves)).button(label))]
    why = ButtonId(Action.WHY, game.id).button(t("button.why"), disabled=not game.reasoning)
    return [row(_button(t, game, Action.HINT), why, resign)]


def _step_button(t: Texts, game: Game, step: Step) -> Component:
    what = t(f"level.{step.level}") if step.variant is game.variant else step.variant.name
    button_id = ButtonId(Action.PLAY, game.id, step.variant.id, LEVEL_CODES.index(step.level))
    return button_id.button(t("button.play", what=what))


def _button(t: Texts, game: Game, action: Action, label: str | None = None) -> Component:
    style = STYLES.get(action, ButtonStyle.secondary)
    return ButtonId(action, game.id).button(t(f"button.{label or action}"), style=style)
