"""Lists of open games, and paging."""

from typing import Any

from discord import ButtonStyle

from bot.chat.views.board import players
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import Component, View, beside, card, lines, row
from bot.domain.game import Game
from bot.domain.paging import PAGE_SIZE, Page
from bot.i18n import Texts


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
    rows = [_entry(t, game, ButtonId(Action.LEAVE, game.id)) for game in games[:PAGE_SIZE]]
    more = t("list.more", count=len(games) - PAGE_SIZE) if len(games) > PAGE_SIZE else None
    note = lines(more, "-# " + t("list.leaving")) if games else t("list.none")
    return card(f"### {t('list.mine')}", *rows, note)


def server_games_view(t: Texts, page: Page[Game], member_id: int) -> View:
    rows = [
        _entry(t, game, ButtonId(Action.END, game.id, member_id, page.number))
        for game in page.items
    ]
    note = "-# " + t("list.ending") if rows else t("list.none")
    return card(f"### {t('list.server')}", *rows, note, *pager(t, Action.GAMES, member_id, page))


def _entry(t: Texts, game: Game, offer: ButtonId) -> Component:
    place = f"{game.guild_id or '@me'}/{game.channel_id}/{game.message_id or ''}".rstrip("/")
    what = t("list.invitation" if game.invited else "list.game", board=game.variant.name)
    return beside(
        f"[{what}](https://discord.com/channels/{place}) · {players(t, game)}",
        offer.button(t(f"button.{offer.action}"), style=ButtonStyle.danger),
    )
