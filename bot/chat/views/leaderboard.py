"""A server's leaderboard, and the close of a season."""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.lists import pager
from bot.chat.views.parts import Component, View, card, lines, row
from bot.chat.views.people import Names, listed
from bot.chat.views.records import results
from bot.domain.paging import PAGE_SIZE
from bot.domain.ratings import RIVALS_TO_RANK
from bot.domain.results import Standing
from bot.i18n import Texts
from bot.services.seasons import Leaderboard, Podiums
from engine.variants import DEFAULT_VARIANT

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard_view(t: Texts, board: Leaderboard, names: Names, *, private: bool) -> View:
    variant, season, page = board.variant, board.season, board.page
    places = enumerate(page.items, page.number * PAGE_SIZE + 1)
    rows = lines(*(_standing(t, place, leader, names) for place, leader in places))
    which = t("season.closed" if board.is_closed else "season.present", season=season)
    parts: list[str | Component] = [
        lines(f"### {t('leaderboard.title', board=variant.name)}", which),
        rows or t("season.nobody" if board.is_closed else "leaderboard.none"),
        "-# " + t("leaderboard.rules"),
    ]
    if private:
        share = ButtonId(Action.SHARE_LEADERS, season, variant.id, page.number)
        parts += pager(t, Action.LEADERS, variant.id, page, season)
        parts += [row(share.button(t("button.share")))] if rows else []
    return card(*parts)


def confirm_close_view(t: Texts, season: int, podiums: Podiums, names: Names) -> View:
    close = ButtonId(Action.CLOSE_SEASON, season)
    keep = ButtonId(Action.LEADERS, season, DEFAULT_VARIANT.id)
    return card(
        lines(f"### {t('season.present', season=season)}", t("season.warning")),
        *_podiums(t, podiums, names),
        row(
            keep.button(t("button.back")),
            close.button(t("button.closeseason"), style=ButtonStyle.danger),
        ),
    )


def champions_view(t: Texts, season: int, podiums: Podiums, names: Names) -> View:
    return card(
        f"### 🏆 {t('season.champions', season=season)}",
        *_podiums(t, podiums, names),
        "-# " + t("season.afresh", command=f"`/ttt leaderboard season:{season}`"),
    )


def _podiums(t: Texts, podiums: Podiums, names: Names) -> list[str]:
    return [
        lines(f"**{variant.name}**", *(_standing(t, *medal, names) for medal in medals))
        for variant, medals in podiums.items()
    ] or [t("season.no_medals")]


def _standing(t: Texts, place: int, leader: Standing, names: Names) -> str:
    medal = MEDALS.get(place) if leader.may_have_a_medal else None
    sign, facts = medal or f"`{place}.`", [results(t, leader)]
    if not leader.is_ranked:
        sign = "▫️"
        facts.append(t("leaderboard.needs", count=RIVALS_TO_RANK - leader.rivals))
    who = listed(t, leader.user_id, names)
    return lines(f"{sign} {who} · **{t.number(leader.points)}**", "-# " + " · ".join(facts))
