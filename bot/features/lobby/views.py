"""The lists of open games, a person's and a server's, and the offer of a rematch."""

import math
from collections.abc import Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from discord import ButtonStyle

from bot.boards.view import (
    Extras,
    deadline_key,
    draw_offer,
    face,
    game_button,
    notices_button,
    summary,
)
from bot.chat.parts import ButtonId, Component, View, beside, card, lines, pager, question, row
from bot.chat.people import KnownNames, listed, mention
from bot.clock import Clock
from bot.features.lobby.rematch import standing_offer
from bot.games.game import Game
from bot.i18n import RelativeTime, Texts
from bot.paging import Page, page_of
from engine.position import SIDES

PER_PAGE = 3
"""A phone's screen holds so many of a person's own games."""
ROOM = 4
"""It holds so many of other people's."""
OWN_HEIGHT = 1.5
"""One's own game takes the room of so many of those."""


class ServerGames(NamedTuple):
    """Other people's open invitations and duels."""

    page: Page[Game]
    names: KnownNames


class Cost(IntEnum):
    """What a question said that leaving would cost. It is the value of its Yes button."""

    NOTHING = 0
    INVITATION = 1
    LOSS = 2
    FORFEIT = 3


def cost_of(left: Game) -> Cost:
    """Of a game as it would be once left."""
    if left.invited:
        return Cost.FORFEIT if left.event_id else Cost.INVITATION
    return Cost.LOSS if left.has_result and not left.damaged else Cost.NOTHING


def confirm_leave_view(t: Texts, game: Game, cost: Cost, page: int) -> View:
    return question(
        t(f"leave.{cost.name.lower()}", link=game.link),
        ButtonId("left", game.id, page, cost).button(t("button.leave")),
        ButtonId("mygames", value=page).button(t("button.back")),
    )


def rematch_extras(t: Texts, game: Game, clock: Clock) -> Extras:
    note = None
    if offer := standing_offer(game, clock.now()):
        who, ends = mention(t, game.player(offer.by)), RelativeTime(offer.ends_at + clock.skew())
        note = t("board.rematch", player=who, when=ends)
    return Extras(note=note, buttons=[game_button(t, game, "rematch", style=ButtonStyle.primary)])


def my_games_view(
    t: Texts,
    user_id: int,
    games: list[Game],
    number: int,
    others: list[Component],
    server: ServerGames | None,
    *,
    notices: bool,
    done: str | None,
) -> View:
    """`others` are the entries that features add, which come after the games."""
    own: list[Game | Component] = [*sorted(games, key=partial(_urgency, user_id)), *others]
    page = page_of(own, number, PER_PAGE)
    parts: list[str | Component] = [done] if done else []
    if own or not (server and server.page.items):
        parts = [lines(done, f"### {t('list.mine')}"), *([] if own else [t("list.none")])]
    for each in page.items:
        parts += _own_entry(t, user_id, each, page.number) if isinstance(each, Game) else [each]
    parts += pager(t, page, ButtonId("mygames"))
    buttons = []
    if server:
        shown = server.page.items[: max(int(ROOM - OWN_HEIGHT * len(own)) - bool(done), 0)]
        parts += _server_entries(t, shown, server.names) if shown else []
        if page.number == 0 and (server.page.last or len(shown) < len(server.page.items)):
            label = t("button.more" if shown else "list.server")
            buttons.append(ButtonId("servergames").button(label))
        if not own and not any(game.invited for game in shown):
            parts.append(t("list.how_to_invite"))
    if page.number == page.last and (any(game.is_slow for game in games) or not notices):
        buttons.append(notices_button(t, are_on=notices))
    return card(*parts, *([row(*buttons)] if buttons else []))


def server_games_view(t: Texts, server: ServerGames | None) -> View:
    back = row(ButtonId("mygames").button(t("button.back")))
    if not (server and server.page.items):
        return card(t("list.none"), t("list.how_to_invite"), back)
    entries = _server_entries(t, server.page.items, server.names)
    return card(*entries, *pager(t, server.page, ButtonId("servergames")), back)


def _server_entries(t: Texts, games: Sequence[Game], names: KnownNames) -> list[str | Component]:
    return [f"### {t('list.server')}", *(_server_entry(t, game, names) for game in games)]


def _server_entry(t: Texts, game: Game, names: KnownNames) -> str | Component:
    what = t("list.invitation" if game.invited else "list.game", board=game.variant.name)
    where = f"[{what}]({game.link}) · <#{game.post.channel_id}>"
    if not game.invited:
        sides = (f"{face(game, mark)} {listed(t, game.player(mark), names)}" for mark in SIDES)
        return lines(f"👀 {where}", "-# " + "  ·  ".join(sides))
    terms = f"{listed(t, game.host_id, names)} · ⏱️ {t.duration(game.move_time)}"
    join = game_button(t, game, "joingame", "join", ButtonStyle.success)
    return beside(lines(where, f"-# {terms}"), join)


def _urgency(user_id: int, game: Game) -> tuple[bool, bool, float]:
    # Others' invitations come last, so that a flood of them hides no game.
    invited = game.invited and game.host_id != user_id
    waits_for_me = game.to_move == user_id or (invited and game.event_id)
    return not waits_for_me, invited, game.loses_at or math.inf


def _own_entry(t: Texts, user_id: int, game: Game, page: int) -> list[str | Component]:
    buttons = [ButtonId("leave", game.id, page).button(t("button.leave"), style=ButtonStyle.danger)]
    if not game.invited:
        buttons.append(ButtonId("repost", game.id).button(t("button.repost")))
    return [lines(summary(t, game), _turn(t, user_id, game)), row(*buttons)]


def _turn(t: Texts, user_id: int, game: Game) -> str:
    whose = t("list.your_turn" if game.to_move == user_id else "list.their_turn")
    key = "list.expires" if game.invited else deadline_key(game)
    clock = None if game.is_duel and game.is_paused else game.clock
    deadline = "-# " + t(key, when=RelativeTime(clock.due_at)) if clock else None
    return lines(None if game.invited else whose, draw_offer(t, game), deadline)
