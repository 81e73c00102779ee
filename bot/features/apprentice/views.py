"""How far a server's apprentice has come."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot import pictures
from bot.boards.view import Extras, layout_of, play_button
from bot.chat.parts import ButtonId, Component, View, card, lines, picture, row
from bot.chat.people import as_text
from bot.features.apprentice.rules import LEARNED, MILESTONES, Learned, Profile
from bot.games.game import Game
from bot.i18n import RelativeTime, Texts
from bot.pictures.colours import GOLD, GREEN
from engine.variant import APPRENTICE
from engine.variants import DEFAULT_VARIANT
from engine.variants.three.apprentice.strength import Strength

FEWEST_GAMES = 10
"""Its chart is at least this many games wide."""


def lesson_extras(t: Texts, game: Game) -> Extras | None:
    if not (game.level == APPRENTICE and game.ending):
        return None
    learned = LEARNED.of(game)
    earned = [
        t(f"milestone.{name}") for name in MILESTONES if learned and name in learned.milestones
    ]
    news = (f"🏅 {t('lesson.milestone', milestone=text)}" for text in earned)
    return Extras(note=lines(f"🎓 {_lesson(t, game, learned)}", *news))


def _lesson(t: Texts, game: Game, learned: Learned | None) -> str:
    match learned:
        case Learned("positions" | "nothing" as kind, number):
            return t(f"lesson.{kind}", count=number)
        case Learned(kind, number) if 0 < number <= len(game.moves):
            cell = game.moves[number - 1]
            where = layout_of(game.variant).place_of(t, game.board, cell)
            return t(f"lesson.{kind}", cell=cell + 1, place=where, number=number)
    return t("lesson.unfinished")


def milestone_news(t: Texts, milestone: str, at: int, name: str | None) -> str:
    kind = t("level.apprentice")
    who = f"{as_text(name)} ({kind})" if name else kind
    what = t("lesson.milestone", milestone=t(f"milestone.{milestone}"))
    return f"🎓 **{who}** · {what} · {RelativeTime(at)}"


def apprentice_view(t: Texts, profile: Profile, *, private: bool, is_admin: bool = False) -> View:
    kind = t("level.apprentice")
    title = f"### 🎓 {profile.name} ({kind})" if profile.name else f"### 🎓 {kind}"
    age = t("apprentice.age", count=profile.age) if profile.age else t("apprentice.newborn")
    strength = lines(
        "🟡 " + t("apprentice.holds", share=t.percent(profile.strength.holds_perfect)),
        "🟢 " + t("apprentice.beats", share=t.percent(profile.strength.beats_random)),
        "-# " + t("apprentice.exact"),
    )
    return card(
        lines(title, age),
        picture(t("apprentice.alt")),
        strength,
        lines(
            f"**{t('apprentice.milestones')}**", *(_milestone(t, profile, m) for m in MILESTONES)
        ),
        *_teachers(t, profile),
        *_controls(t, private=private, is_admin=is_admin),
    )


def confirm_reset_view(t: Texts) -> View:
    return card(
        t("apprentice.reset_warning"),
        row(
            ButtonId("apprentice").button(t("button.keep")),
            ButtonId("reset").button(t("button.reset"), style=ButtonStyle.danger),
        ),
    )


def strength_chart(history: Sequence[tuple[int, Strength]], age: int) -> bytes:
    games = max(age, FEWEST_GAMES)
    chart = pictures.Chart(games, 1, {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)})
    for at in (0, games // 2, games):
        chart.label_below(at, str(at))
    ends = [at for at, _ in history[1:]] + [age]
    for colour, measure in ((GREEN, "beats_random"), (GOLD, "holds_perfect")):
        steps = [
            (at, getattr(strength, measure))
            for (start, strength), end in zip(history, ends, strict=True)
            for at in (start, end)
        ]
        chart.curve(steps, colour)
    return chart.png()


def _milestone(t: Texts, profile: Profile, milestone: str) -> str:
    text, earned = t(f"milestone.{milestone}"), profile.milestones.get(milestone)
    if earned is None:
        return f"⬜ {text}"
    when = f"<t:{earned.at}:d>" if earned.at else t("apprentice.earned", game=earned.age)
    return f"✅ {text} · {when}"


def _teachers(t: Texts, profile: Profile) -> list[str]:
    rows = [f"- <@{who}> · {t('apprentice.lessons', count=n)}" for who, n in profile.teachers]
    return [lines(f"**{t('apprentice.teachers')}**", *rows)] if rows else []


def _controls(t: Texts, *, private: bool, is_admin: bool) -> list[str | Component]:
    play = play_button(DEFAULT_VARIANT, APPRENTICE)
    buttons = [play.button(t("button.teach"), style=ButtonStyle.primary)]
    if private:
        buttons.append(ButtonId("shareapprentice").button(t("button.share")))
    if not is_admin:
        return [row(*buttons)]
    reset = ButtonId("askreset").button(t("button.reset"))
    return ["-# " + t("apprentice.naming"), row(*buttons, reset)]
