"""A person's record."""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import Component, View, card, lines, row
from bot.domain.results import PEOPLE, Standing, Tally
from bot.i18n import Texts
from bot.services.records import Record
from engine.variants import LEVELS, VARIANTS

OPPONENTS = (PEOPLE, *LEVELS)


def stats_view(t: Texts, record: Record, *, own: bool) -> View:
    parts: list[str | Component] = [f"### {t('stats.title', player=f'<@{record.user_id}>')}"]
    for variant in VARIANTS:
        rows = [
            _tally(t, opponent, tally)
            for opponent in OPPONENTS
            if (tally := record.tallies.get((variant.id, opponent)))
        ]
        points = record.points.get(variant.id)
        rating = "" if points is None else f" · {t('stats.rating', points=round(points))}"
        if rows:
            parts.append(lines(f"**{variant.name}**{rating}", *rows))
    if not record.tallies:
        parts.append(t("stats.none"))
    if own:
        parts.append(row(ButtonId(Action.ERASE, 0).button(t("button.erase"))))
    return card(*parts)


def confirm_erase_view(t: Texts) -> View:
    return card(
        t("erase.warning"),
        row(
            ButtonId(Action.ERASED, 0).button(t("button.erased"), style=ButtonStyle.danger),
            ButtonId(Action.KEEP, 0).button(t("button.keep")),
        ),
    )


def _tally(t: Texts, opponent: str, tally: Tally) -> str:
    name = t("stats.people") if opponent == PEOPLE else t("board.ai", level=t(f"level.{opponent}"))
    facts = [results(t, tally), t("stats.streak", streak=tally.streak, best=tally.best_streak)]
    if tally.helped:
        facts.append(t("stats.helped", count=tally.helped))
    return f"- **{name}** · " + " · ".join(facts)


def results(t: Texts, record: Tally | Standing) -> str:
    return t("why.games", wins=record.wins, draws=record.draws, losses=record.losses)
