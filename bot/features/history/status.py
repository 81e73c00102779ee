"""`/ttt-admin status`: a server's members by week, and behind a button the AI's figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial

from bot import pictures
from bot.ai import Ai
from bot.ai.logs import describe_log
from bot.chat.parts import ButtonId, View, card, lines, picture, row
from bot.chat.reply import Reply
from bot.features import Feature
from bot.features.history.weeks import Week, Weeks
from bot.games.store import Games
from bot.i18n import RelativeTime, Texts
from bot.pictures.colours import GOLD, O_COLOUR
from bot.pictures.painter import Painter
from engine.variants import BY_ID

MEMBERS, FIGURES = "status", "statusai"
BACKENDS = {"fann": "FANN", "numpy": "NumPy"}


@dataclass(frozen=True)
class Status:
    _weeks: Weeks
    _games: Games
    _ai: Ai
    _painter: Painter
    _everyone: Feature

    async def members(self, reply: Reply) -> View:
        t, weeks = reply.t, await self._weeks.of(reply.guild_id, self._everyone.activities)
        warnings = [line for ask in self._everyone.in_status if (line := await ask(reply))]
        return card(
            lines(
                f"### {t('status.members')}",
                f"**{t('status.this_week')}**",
                _counts(t, weeks[-1]),
                f"**{t('status.last_week')}**",
                _counts(t, weeks[-2]),
            ),
            picture("; ".join(f"{t.date(_monday(week))} · {_counts(t, week)}" for week in weeks)),
            "-# " + t("status.meaning"),
            *warnings,
            row(ButtonId(FIGURES).button(t("status.ai"))),
        ).with_file(await self._painter.paint(partial(members_chart, weeks), reply.asker))

    async def back(self, reply: Reply, *_: int) -> View:
        return await self.members(reply)

    async def figures(self, reply: Reply, *_: int) -> View:
        t, ai = reply.t, self._ai
        await ai.models.refresh()
        stored = [
            lines(
                describe_log(t, BY_ID[log.variant_id], log.results),
                "-# " + t("status.stored", when=RelativeTime(log.stored_at)),
            )
            for log in await ai.models.stored()
        ]
        taught = [
            t("status.taught", board=variant.name, number=network.rounds)
            for variant, network in (await ai.networks.in_use()).items()
        ]
        here, everywhere = await self._games.count_open(reply.guild_id)
        progress = ai.training.progress
        now = lines(
            t("status.network", backend=BACKENDS[ai.moves.backend]),
            t("status.in_play", here=here, everywhere=everywhere),
            t("status.retraining", percent=t.percent(progress.share)) if progress else None,
        )
        back = row(ButtonId(MEMBERS).button(t("button.back")))
        return card(f"### {t('status.title')}", *stored, *taught, now, back)


def members_chart(weeks: Sequence[Week]) -> bytes:
    """A bar for each week, with the new members on top of the returning ones."""
    most = max(max(week.active for week in weeks) * 1.1, 4)  # A bar's total stands above it.
    magnitude = 10 ** math.floor(math.log10(most / 4))
    step = magnitude * math.ceil(most / 4 / magnitude)
    levels = {float(count): pictures.short(count) for count in range(0, 5 * step, step)}
    chart = pictures.Chart(len(weeks), 4 * step, levels)
    for at, week in enumerate(weeks):
        chart.bar(at + 0.15, at + 0.85, week.active, GOLD)
        chart.bar(at + 0.15, at + 0.85, week.returning, O_COLOUR)
        chart.label_above(at + 0.5, week.active, pictures.short(week.active))
        chart.label_below(at + 0.5, f"{_monday(week):%m-%d}")
    return chart.png()


def _counts(t: Texts, week: Week) -> str:
    return t("status.counts", active=week.active, new=week.new, returning=week.returning)


def _monday(week: Week) -> date:
    return datetime.fromtimestamp(week.begins_at, UTC).date()
