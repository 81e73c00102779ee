"""Lists of open games, and paging."""

from typing import Any

from discord import ButtonStyle

from bot.chat.views.board import players
from bot.chat.views.buttons import Action, ButtonId, Listed
from bot.chat.views.parts import Component, View, beside, card, lines, row
from bot.chat.views.pings import notices_button
from bot.domain.clocks import SLOW
from bot.domain.game import Game
from bot.domain.paging import Page
from bot.domain.tournament import Tournament
from bot.i18n import RelativeTime, Texts

OWN_PER_PAGE, MOST_TOURNAMENTS = 5, 3
"""With more, a person's list would pass the 40 components that a message holds."""


def pager(
    t: Texts, action: Action, step: int, page: Page[Any], subject: int = 0
) -> list[str | Component]:
    if page.last == 0:
        return []
    back = ButtonId(action, subject, step, max(page.number - 1, 0))
    forward = ButtonId(action, subject, step, min(page.number + 1, page.last))
    return [
        "-# " + t("list.page", page=page.number + 1, pages=page.last + 1),
        row(
            back.button(t("button.previous"), disabled=page.number == 0),
            forward.button(t("button.next"), disabled=page.number == page.last),
        ),
    ]


def my_games_view(
    t: Texts, user_id: int, page: Page[Game], entered: list[Tournament], *, notices: bool
) -> View:
    games = [part for game in page.items for part in _own_entry(t, user_id, game, page.number)]
    is_slow = any(game.is_duel and game.move_time >= SLOW for game in page.items)
    return card(
        f"### {t('list.mine')}",
        *games,
        "-# " + t("list.leaving") if games else t("list.none"),
        *(_tournament_entry(t, tournament) for tournament in entered[:MOST_TOURNAMENTS]),
        *pager(t, Action.MY_GAMES, 0, page),
        *([row(notices_button(t, are_on=notices))] if is_slow or not notices else []),
    )


def server_games_view(t: Texts, page: Page[Game], member_id: int) -> View:
    def end_button(game: Game) -> Component:
        action = Action.END_INVITATION if game.invited else Action.END
        end = ButtonId(action, game.id, member_id, page.number)
        return end.button(t("button.end"), style=ButtonStyle.danger)

    rows = [beside(_summary(t, game), end_button(game)) for game in page.items]
    note = "-# " + t("list.ending") if rows else t("list.none")
    return card(f"### {t('list.server')}", *rows, note, *pager(t, Action.GAMES, member_id, page))


def _own_entry(t: Texts, user_id: int, game: Game, page: int) -> list[str | Component]:
    listed = Listed.AS_INVITATION if game.invited else Listed.AS_GAME
    leave = ButtonId(Action.LEAVE, game.id, page, listed)
    buttons = [leave.button(t("button.leave"), style=ButtonStyle.danger)]
    if not game.invited:
        buttons.append(ButtonId(Action.REPOST, game.id).button(t("button.repost")))
    return [lines(_summary(t, game), _turn(t, user_id, game)), row(*buttons)]


def _turn(t: Texts, user_id: int, game: Game) -> str:
    whose = t("list.your_turn" if game.to_move == user_id else "list.their_turn")
    if game.is_running_duel:
        key, due = "board.clock", game.move_due_at
    else:
        key, due = "list.expires" if game.invited else "board.idle", game.expires_at
    deadline = "-# " + t(key, when=RelativeTime(due)) if due else None
    return lines(None if game.invited else whose, deadline)


def _tournament_entry(t: Texts, tournament: Tournament) -> Component:
    title = t("tournament.title", board=tournament.variant.name)
    repost = ButtonId(Action.REPOST_TOURNAMENT, tournament.id).button(t("button.repost"))
    return beside(f"🏆 [{title}]({tournament.link})", repost)


def _summary(t: Texts, game: Game) -> str:
    what = t("list.invitation" if game.invited else "list.game", board=game.variant.name)
    stopped = "-# " + t("list.stopped") if game.is_duel and game.hidden else None
    return lines(f"[{what}]({game.link})", players(t, game), stopped)
