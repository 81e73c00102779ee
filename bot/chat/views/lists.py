"""Lists of open games, and paging."""

from discord import ButtonStyle

from bot.chat.buttons import Action, Press
from bot.chat.views.board import players
from bot.chat.views.parts import Component, View, beside, board_name, card, lines, row
from bot.game import Game
from bot.texts import Texts

PAGE = 10
"""A listed game takes three components, and a message holds 40."""


def last_page(items: int) -> int:
    return max(0, items - 1) // PAGE


def pager(t: Texts, action: Action, step: int, page: int, last: int) -> list[str | Component]:
    if last == 0:
        return []
    back = Press(action, 0, step, max(page - 1, 0))
    forward = Press(action, 0, step, min(page + 1, last))
    return [
        ("-# " + t("list.page", page=page + 1, pages=last + 1)),
        row(
            back.button(t("button.previous"), disabled=page == 0),
            forward.button(t("button.next"), disabled=page == last),
        ),
    ]


def my_games_view(t: Texts, games: list[Game]) -> View:
    rows = [_entry(t, game, Press(Action.LEAVE, game.id)) for game in games[:PAGE]]
    more = t("list.more", count=len(games) - PAGE) if len(games) > PAGE else None
    note = lines(more, "-# " + t("list.leaving")) if games else t("list.none")
    return card(f"### {t('list.mine')}", *rows, note)


def server_games_view(t: Texts, games: list[Game], member_id: int, page: int, last: int) -> View:
    rows = [_entry(t, game, Press(Action.END, game.id, member_id, page)) for game in games]
    note = "-# " + t("list.ending") if games else t("list.none")
    return card(
        f"### {t('list.server')}", *rows, note, *pager(t, Action.GAMES, member_id, page, last)
    )


def _entry(t: Texts, game: Game, press: Press) -> Component:
    place = f"{game.guild_id or '@me'}/{game.channel_id}/{game.message_id or ''}".rstrip("/")
    what = t("list.invitation" if game.invited else "list.game", board=board_name(game.size))
    return beside(
        f"[{what}](https://discord.com/channels/{place}) · {players(t, game)}",
        press.button(t(f"button.{press.action}"), style=ButtonStyle.danger),
    )
