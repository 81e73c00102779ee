"""A person's record, and a server's leaderboard."""

from discord import ButtonStyle

from bot.chat.buttons import Action, Press
from bot.chat.views.lists import PAGE, pager
from bot.chat.views.parts import Component, View, board_name, card, lines, row
from bot.ratings import RIVALS_TO_RANK
from bot.store.records import PEOPLE, Standing, Tally
from bot.texts import Texts
from engine.players import LEVELS

OPPONENTS = (PEOPLE, *LEVELS)


def stats_view(
    t: Texts, user_id: int, tallies: list[Tally], points: dict[int, float], *, own: bool
) -> View:
    parts: list[str | Component] = [f"### {t('stats.title', player=f'<@{user_id}>')}"]
    tallies = sorted(tallies, key=lambda tally: OPPONENTS.index(tally.opponent))
    for size in sorted({tally.size for tally in tallies}):
        rating = f" · {t('stats.rating', points=round(points[size]))}" if size in points else ""
        rows = (_tally(t, tally) for tally in tallies if tally.size == size)
        parts.append(lines(f"**{board_name(size)}**{rating}", *rows))
    if not tallies:
        parts.append(t("stats.none"))
    if own:
        parts.append(row(Press(Action.ERASE, 0).button(t("button.erase"))))
    return card(*parts)


def confirm_erase_view(t: Texts) -> View:
    return card(
        t("erase.warning"),
        row(
            Press(Action.ERASED, 0).button(t("button.erased"), style=ButtonStyle.danger),
            Press(Action.KEEP, 0).button(t("button.keep")),
        ),
    )


def leaderboard_view(t: Texts, size: int, leaders: list[Standing], page: int, last: int) -> View:
    rows = (_standing(t, place, leader) for place, leader in enumerate(leaders, page * PAGE + 1))
    return card(
        f"### {t('leaderboard.title', board=board_name(size))}",
        lines(*rows) or t("leaderboard.none"),
        "-# " + t("leaderboard.rules"),
        *pager(t, Action.LEADERS, size, page, last),
    )


def _tally(t: Texts, tally: Tally) -> str:
    ai = tally.opponent != PEOPLE
    opponent = t("board.ai", level=t(f"level.{tally.opponent}")) if ai else t("stats.people")
    facts = [_results(t, tally), t("stats.streak", streak=tally.streak, best=tally.best_streak)]
    if tally.helped:
        facts.append(t("stats.helped", count=tally.helped))
    return f"- **{opponent}** · " + " · ".join(facts)


def _standing(t: Texts, place: int, leader: Standing) -> str:
    facts = [f"<@{leader.user_id}>", f"**{t.number(leader.points)}**", _results(t, leader)]
    if leader.rivals < RIVALS_TO_RANK:
        return "▫️ " + " · ".join(
            [*facts, t("leaderboard.needs", count=RIVALS_TO_RANK - leader.rivals)]
        )
    return {1: "🥇 ", 2: "🥈 ", 3: "🥉 "}.get(place, f"`{place}.` ") + " · ".join(facts)


def _results(t: Texts, record: Tally | Standing) -> str:
    return t("why.games", wins=record.wins, draws=record.draws, losses=record.losses)
