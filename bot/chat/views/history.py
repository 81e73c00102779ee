"""A person's finished games, and the replay of one."""

from bot.chat.views.board import players, signed, status
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.layouts import layout_of
from bot.chat.views.lists import pager
from bot.chat.views.parts import Component, View, beside, card, lines, picture, row
from bot.domain.game import Game
from bot.domain.paging import Page
from bot.i18n import RelativeTime, Texts

REPLAY = "replay.gif"


def history_view(t: Texts, user_id: int, page: Page[Game]) -> View:
    games: list[str | Component] = [_entry(t, user_id, game) for game in page.items]
    return card(
        f"### {t('history.title')}",
        *(games or [t("stats.none")]),
        *pager(t, Action.HISTORY, 0, page),
    )


def replay_view(t: Texts, game: Game, gif: bytes, *, private: bool) -> View:
    share = ButtonId(Action.SHARE_REPLAY, game.id).button(t("button.share"))
    return card(
        lines(f"### {layout_of(game.variant).title(t, game.variant)}", players(t, game)),
        picture(t("history.alt"), REPLAY),
        f"**{status(t, game)}**",
        *([row(share)] if private else []),
        colour=game.colour,
    ).with_file(gif, REPLAY)


def _entry(t: Texts, user_id: int, game: Game) -> Component:
    mark = game.mark_of(user_id)
    result = {mark: "won", None: "drawn"}.get(game.winner, "lost")
    points, change = game.rating_of(mark)
    facts = [
        t(f"history.{result}") + ("" if points is None else f" ({signed(t, change)})"),
        f"[{game.variant.name}]({game.link})",
    ]
    when = RelativeTime(game.ended_at or game.started_at)
    replay = ButtonId(Action.REPLAY, game.id).button(t("button.replay"), disabled=not game.moves)
    return beside(lines(" · ".join(facts), players(t, game), f"-# {when}"), replay)
