"""Lists of open games, and paging."""

from typing import Any

from discord import ButtonStyle

from bot.chat.views.board import players
from bot.chat.views.buttons import Action, ButtonId, Listed
from bot.chat.views.parts import Component, View, beside, card, lines, row
from bot.domain.game import Game
from bot.domain.paging import Page
from bot.i18n import Texts

MOST_OWN = 9
"""Each of a person's own games takes four components, and a message holds 40."""


def pager(t: Texts, action: Action, step: int, page: Page[Any]) -> list[str | Component]:
    if page.last == 0:
        return []
    back = ButtonId(action, 0, step, max(page.number - 1, 0))
    forward = ButtonId(action, 0, step, min(page.number + 1, page.last))
    return [
        "-# " + t("list.page", page=page.number + 1, pages=page.last + 1),
        row(
            back.button(t("button.previous"), disabled=page.number == 0),
            forward.button(t("button.next"), disabled=page.number == page.last),
        ),
    ]


def my_games_view(t: Texts, games: list[Game]) -> View:
    rows = [part for game in games[:MOST_OWN] for part in _own_entry(t, game)]
    more = t("list.more", count=len(games) - MOST_OWN) if len(games) > MOST_OWN else None
    note = lines(more, "-# " + t("list.leaving")) if games else t("list.none")
    return card(f"### {t('list.mine')}", *rows, note)


def server_games_view(t: Texts, page: Page[Game], member_id: int) -> View:
    def end_button(game: Game) -> Component:
        action = Action.END_INVITATION if game.invited else Action.END
        end = ButtonId(action, game.id, member_id, page.number)
        return end.button(t("button.end"), style=ButtonStyle.danger)

    rows = [beside(_summary(t, game), end_button(game)) for game in page.items]
    note = "-# " + t("list.ending") if rows else t("list.none")
    return card(f"### {t('list.server')}", *rows, note, *pager(t, Action.GAMES, member_id, page))


def _own_entry(t: Texts, game: Game) -> list[str | Component]:
    listed = Listed.AS_INVITATION if game.invited else Listed.AS_GAME
    leave = ButtonId(Action.LEAVE, game.id, value=listed)
    buttons = [leave.button(t("button.leave"), style=ButtonStyle.danger)]
    if not game.invited:
        buttons.append(ButtonId(Action.REPOST, game.id).button(t("button.repost")))
    return [_summary(t, game), row(*buttons)]


def _summary(t: Texts, game: Game) -> str:
    what = t("list.invitation" if game.invited else "list.game", board=game.variant.name)
    stopped = "-# " + t("list.stopped") if game.is_duel and game.hidden else None
    return lines(f"[{what}]({game.link}) · {players(t, game)}", stopped)
