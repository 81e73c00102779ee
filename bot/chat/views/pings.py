"""The messages that call someone to a duel."""

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import Component, View, card, lines, row
from bot.chat.views.people import mention
from bot.domain.game import Game
from bot.domain.pings import NOTICES, reason_to_ping
from bot.i18n import RelativeTime, Texts, texts_for


def ping_view(game: Game, user_id: int) -> View:
    t, reason = texts_for(game.language), reason_to_ping(game, user_id)
    text = t(f"ping.{reason}", player=mention(t, user_id), link=game.link)
    if reason not in NOTICES or game.move_due_at is None:
        return card(text, colour=game.colour)
    deadline = "-# " + t("board.clock", when=RelativeTime(game.move_due_at))
    return card(lines(text, deadline), row(notices_button(t, are_on=True)), colour=game.colour)


def notices_view(t: Texts, *, are_on: bool) -> View:
    text = t("notices.on" if are_on else "notices.off")
    return card(text, row(notices_button(t, are_on=are_on)))


def notices_button(t: Texts, *, are_on: bool) -> Component:
    """Its value is what it sets them to, so that a second press cannot undo the first."""
    label = t("button.notices_off" if are_on else "button.notices_on")
    return ButtonId(Action.NOTICES, 0, value=int(not are_on)).button(label)
