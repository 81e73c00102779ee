"""How far a server's apprentice has come."""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import Component, View, card, lines, picture, row
from bot.domain.apprentice import MILESTONES, Report
from bot.domain.next_steps import LEVEL_CODES
from bot.i18n import Texts
from engine.variant import APPRENTICE
from engine.variants import DEFAULT_VARIANT


def apprentice_view(t: Texts, report: Report, *, private: bool, is_admin: bool = False) -> View:
    kind = t("level.apprentice")
    title = f"### 🎓 {report.name} ({kind})" if report.name else f"### 🎓 {kind}"
    age = t("apprentice.age", count=report.age) if report.age else t("apprentice.newborn")
    strength = lines(
        "🟡 " + t("apprentice.holds", share=t.percent(report.strength.holds_perfect)),
        "🟢 " + t("apprentice.beats", share=t.percent(report.strength.beats_random)),
        "-# " + t("apprentice.exact"),
    )
    return card(
        lines(title, age),
        picture(t("apprentice.alt")),
        strength,
        lines(f"**{t('apprentice.milestones')}**", *(_milestone(t, report, m) for m in MILESTONES)),
        *_teachers(t, report),
        *_controls(t, private=private, is_admin=is_admin),
    )


def confirm_reset_view(t: Texts) -> View:
    return card(
        t("apprentice.reset_warning"),
        row(
            ButtonId(Action.SHOW_APPRENTICE, 0).button(t("button.keep")),
            ButtonId(Action.RESET, 0).button(t("button.reset"), style=ButtonStyle.danger),
        ),
    )


def _milestone(t: Texts, report: Report, milestone: str) -> str:
    text, since = t(f"milestone.{milestone}"), report.held_since(milestone)
    return f"⬜ {text}" if since is None else f"✅ {text} · {t('apprentice.since', game=since)}"


def _teachers(t: Texts, report: Report) -> list[str]:
    rows = [f"- <@{who}> · {t('apprentice.lessons', count=n)}" for who, n in report.teachers]
    return [lines(f"**{t('apprentice.teachers')}**", *rows)] if rows else []


def _controls(t: Texts, *, private: bool, is_admin: bool) -> list[str | Component]:
    play = ButtonId(Action.PLAY, 0, DEFAULT_VARIANT.id, LEVEL_CODES.index(APPRENTICE))
    buttons = [play.button(t("button.teach"), style=ButtonStyle.primary)]
    if private:
        buttons.append(ButtonId(Action.SHARE_APPRENTICE, 0).button(t("button.share")))
    if not is_admin:
        return [row(*buttons)]
    reset = ButtonId(Action.ASK_RESET, 0).button(t("button.reset"))
    return ["-# " + t("apprentice.naming"), row(*buttons, reset)]
