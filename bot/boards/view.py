"""A game's message, to which features add, and the short messages about a game."""

from collections.abc import Awaitable, Callable, Sequence
from inspect import isawaitable
from typing import NamedTuple

from discord import ButtonStyle

from bot.boards.cells import BoardAction, Layout, Scene, scene_of
from bot.boards.ultimate import UltimateLayout
from bot.chat.parts import ButtonId, Component, View, card, lines, question, row
from bot.chat.people import mention
from bot.games.game import AI, Game
from bot.i18n import RelativeTime, Texts, texts_for
from engine.position import Mark, other
from engine.variants import AnyVariant
from engine.variants.ultimate import Ultimate

LEVEL_CODES = ("easy", "medium", "hard", "master", "classic", "apprentice", "auto")
"""Posted buttons know a level by its place here, so this may grow but never change."""

MOST_COMPONENTS = 40
"""Discord's limit for a message, which a finished game on 5×5 can reach."""

_SQUARE = Layout()
_OWN: dict[int, Layout] = {Ultimate.id: UltimateLayout()}


class Tip(NamedTuple):
    """A button that ends the last row if there is room for it, and else this note."""

    button: Component
    note: str


class Extras(NamedTuple):
    """What one feature adds to a game's message."""

    badge: str = ""
    """Goes before the title."""
    note: str | None = None
    buttons: Sequence[Component] = ()
    second_row: Sequence[Component] = ()
    tip: Tip | None = None


OnBoard = Callable[[Texts, Game], Extras | Awaitable[Extras | None] | None]
"""A move is not shown until each has answered, so one that awaits should seldom have to."""


async def extras_for(game: Game, on_board: Sequence[OnBoard]) -> list[Extras]:
    t, extras = texts_for(game.look.language), []
    for add in on_board:
        given = add(t, game)
        if found := await given if isawaitable(given) else given:
            extras.append(found)
    return extras


def board_view(game: Game, extras: Sequence[Extras]) -> View:
    view = None
    for tip in [each.tip for each in extras if each.tip]:
        has_two_rows = any(each.second_row for each in extras)
        added = Extras(second_row=[tip.button]) if has_two_rows else Extras(buttons=[tip.button])
        view = _card(game, [*extras, added])
        if _size(view.to_components()) > MOST_COMPONENTS:
            view, added = None, Extras(note=tip.note)
        extras = [*extras, added]
    return view or _card(game, extras)


def _size(components: Sequence[Component]) -> int:
    return sum(1 + _size(each.get("components", ())) for each in components)


def _card(game: Game, extras: Sequence[Extras]) -> View:
    t, layout, scene = texts_for(game.look.language), layout_of(game.variant), scene_of(game)
    badges, notes = "".join(each.badge for each in extras), [each.note for each in extras]
    buttons = [button for each in extras for button in each.buttons]
    second_row = [button for each in extras for button in each.second_row]
    is_tight = layout.is_tall and not (game.invited or game.ending)
    title = badges if is_tight else f"### {badges}{layout.title(t, game.variant)}\n"
    if game.invited:
        parts: list[str | Component] = [lines(_invitation_ending(t, game), *notes)]
    else:
        guidance = None if game.ai_to_move else layout.guidance(t, scene)
        words = lines(f"**{status(t, game)}**", guidance, *notes, _footnote(t, game, scene))
        parts = layout.cells(t, scene, with_back=False)
        # They follow the board, which is the buttons themselves unless a drawing comes first.
        parts.insert(1 if layout.is_tall else len(parts), words)
        buttons, second_row = _with_resign(t, game, buttons), second_row + layout.back(t, scene)
    rows = (row(*each) for each in (buttons, second_row) if each)
    return card(title + players(t, game), *parts, *rows, colour=game.look.colour)


def invitation_text(t: Texts, game: Game, kind: str) -> str:
    assert game.clock
    when = RelativeTime(game.clock.due_at)
    terms = t("invitation.terms", time=t.duration(game.move_time), when=when)
    return lines(f"**{t(f'invitation.{kind}', **_host_and_guest(t, game))}**", f"-# {terms}")


def pointer_view(game: Game) -> View:
    """What is left in the message that a board was brought down from."""
    t = texts_for(game.look.language)
    return card(lines(players(t, game), t("board.moved", link=game.link)), colour=game.look.colour)


def confirm_resign_view(t: Texts, game: Game) -> View:
    return question(
        t("resign.question", link=game.link),
        game_button(t, game, BoardAction.CONFIRM_RESIGN, "resign"),
        game_button(t, game, BoardAction.PLAY_ON),
        yes_first=not game.is_duel,  # There Resign comes after the other buttons.
    )


def game_button(
    t: Texts, game: Game, action: str, label: str = "", style: ButtonStyle = ButtonStyle.secondary
) -> Component:
    """`label` names a text under `button` in the catalogue. By default, the action does."""
    return ButtonId(action, game.id).button(t(f"button.{label or action}"), style=style)


def play_button(variant: AnyVariant, level: str, after_game: int = 0) -> ButtonId:
    """It gives whoever clicks a game of their own against the AI."""
    return ButtonId(BoardAction.PLAY, after_game, variant.id, LEVEL_CODES.index(level))


def layout_of(variant: AnyVariant) -> Layout:
    return _OWN.get(variant.id, _SQUARE)


def players(t: Texts, game: Game) -> str:
    return f"{face(game, 'X')} {name(t, game, 'X')}  ·  {face(game, 'O')} {name(t, game, 'O')}"


def face(game: Game, mark: Mark) -> str:
    return layout_of(game.variant).faces(game.look.x_face, game.look.o_face)[mark]


def name(t: Texts, game: Game, mark: Mark) -> str:
    if game.player(mark) == AI:
        level = t(f"level.{game.level}") + (f" {game.strength}" if game.strength else "")
        return f"{game.look.ai_name} ({level})" if game.look.ai_name else t("board.ai", level=level)
    return mention(t, game.player(mark))


def status(t: Texts, game: Game) -> str:
    if game.winner:
        winner, loser = name(t, game, game.winner), name(t, game, other(game.winner))
        return t(f"ending.{game.ending}", winner=winner, loser=loser)
    if game.ending:
        return t(f"ending.{game.ending}")
    turn = game.board.turn
    key = "board.thinking" if game.ai_to_move else "board.turn"
    return t(key, mark=face(game, turn), player=name(t, game, turn))


def deadline_key(game: Game) -> str:
    """The text that says what an open game's time running out would cost."""
    return "board.clock" if game.is_duel else "board.idle_rated" if game.ai_rating else "board.idle"


def draw_offer(t: Texts, game: Game) -> str | None:
    if not (by := game.draw_by):
        return None
    return t("board.draw", player=name(t, game, by), other=name(t, game, other(by)))


def _invitation_ending(t: Texts, game: Game) -> str | None:
    return game.ending and f"**{t(f'ending.{game.ending}', **_host_and_guest(t, game))}**"


def _host_and_guest(t: Texts, game: Game) -> dict[str, str]:
    return {"host": mention(t, game.host_id), "guest": mention(t, game.guest_id)}


def _footnote(t: Texts, game: Game, scene: Scene) -> str:
    layout = layout_of(game.variant)
    notes = [layout.last_move(t, scene)] if game.moves and not layout.is_tall else []
    if game.clock and (game.is_duel or game.ai_rating or not layout.is_tall):
        notes.append(t(deadline_key(game), when=RelativeTime(game.clock.due_at)))
    if game.helped:
        notes.append(t("board.helped"))
    return lines(*(f"-# {note}" for note in notes))


def _with_resign(t: Texts, game: Game, buttons: list[Component]) -> list[Component]:
    """It keeps its place for the whole game, so that no finger lands on it by habit."""
    if game.ending:
        return buttons
    resign = game_button(t, game, BoardAction.ASK_RESIGN, "resign")
    return [resign, *buttons] if game.is_duel else [*buttons, resign]


def notices_view(t: Texts, *, are_on: bool) -> View:
    text = t("notices.on" if are_on else "notices.off")
    return card(text, row(notices_button(t, are_on=are_on)))


def notices_button(t: Texts, *, are_on: bool) -> Component:
    """Its value is what it sets them to, so that a second press cannot undo the first."""
    label = t("button.notices_off" if are_on else "button.notices_on")
    return ButtonId(BoardAction.NOTICES, value=int(not are_on)).button(label)


def summary(t: Texts, game: Game) -> str:
    what = t("list.invitation" if game.invited else "list.game", board=game.variant.name)
    stopped = "-# " + t("list.stopped") if game.is_duel and game.is_paused else None
    return lines(f"[{what}]({game.link})", players(t, game), stopped)
