"""The daily puzzle, and a result that gives nothing away."""

from discord import ButtonStyle

from bot.chat.naming import naming_button
from bot.chat.parts import ButtonId, Component, View, card, lines, row
from bot.chat.people import as_text, mention
from bot.features.puzzles.daily.rules import Streak
from bot.features.puzzles.daily.service import DailyCard, Record, date_of
from bot.features.puzzles.daily.solvers import Solved
from bot.features.puzzles.rules import MISS, RIGHT, SLOW
from bot.features.puzzles.views import Sheet
from bot.i18n import RelativeTime, Texts

PREFIX = OPEN = "puzzle"
SQUARES = str.maketrans({RIGHT: "🟩", SLOW: "🟨", MISS: "🟥"})


def daily_sheet(t: Texts, shown: DailyCard, *, instead: bool = False) -> Sheet:
    """`instead` says that they asked for another day's."""
    attempt, buttons = shown.attempt, _other_day(t, shown)
    if attempt.is_over:
        notes = lines(_score(t, shown), _solvers(t, shown), _what_next(t, shown))
        buttons.insert(0, ButtonId("sharepuzzle", shown.day).button(t("button.share")))
    else:
        notes = "-# " + t("puzzle.tries", number=attempt.misses_left)
    if shown.is_named is not None:
        buttons.insert(1, naming_button(t, is_named=shown.is_named))
    notes = lines(t("puzzle.instead") if instead else None, notes)
    heading = title(t, shown.day)
    return Sheet(
        *(shown.puzzle, attempt, shown.line, PREFIX, shown.day, heading, notes, buttons),
        is_newcomer=not shown.streak.best,
    )


def record_text(t: Texts, record: Record) -> str | None:
    if not (record.solved or record.failed):
        return None
    text = t("puzzle.record", solved=record.solved, failed=record.failed)
    return f"{text} · {_streak(t, record.streak)}"


def shared_result_view(t: Texts, shown: DailyCard, user_id: int, colour: int) -> View:
    key = "puzzle.they_solved" if shown.attempt.is_solved else "puzzle.they_tried"
    return card(
        lines(title(t, shown.day), t(key, player=mention(t, user_id))),
        lines(_score(t, shown), "-# " + t("puzzle.legend")),
        row(_play_today(t)),
        colour=colour,
    )


def title(t: Texts, day: int) -> str:
    return f"### 🧩 {t('puzzle.title', date=t.date(date_of(day)))}"


def solver_names(solved: Solved) -> str:
    names = list(filter(None, map(as_text, solved.names)))
    if not names:
        return "…"
    return ", ".join(names) + (",\N{NO-BREAK SPACE}…" if solved.number > len(names) else "")


def _play_today(t: Texts) -> Component:
    """It names no day, so it stays true for ever."""
    return ButtonId(OPEN).button(t("button.puzzle"), style=ButtonStyle.primary)


def _other_day(t: Texts, shown: DailyCard) -> list[Component]:
    is_under_way = shown.attempt.trail and not shown.attempt.is_over  # It needs the room then.
    if shown.other_day is None or is_under_way:
        return []
    if shown.other_day == shown.today:
        return [_play_today(t)]
    return [ButtonId(OPEN, shown.other_day).button(t("button.yesterday"))]


def _what_next(t: Texts, shown: DailyCard) -> str | None:
    if shown.other_day == shown.today:
        return None
    would_add = shown.other_day is not None and shown.attempt.is_solved
    yesterday = "-# " + t("puzzle.yesterday") if would_add else None
    return lines("-# " + t("puzzle.next", when=RelativeTime(shown.next_at)), yesterday)


def _score(t: Texts, shown: DailyCard) -> str:
    return f"{shown.attempt.trail.translate(SQUARES)} · {_streak(t, shown.streak)}"


def _streak(t: Texts, streak: Streak) -> str:
    return t("puzzle.streak", streak=streak.current, best=streak.best)


def _solvers(t: Texts, shown: DailyCard) -> str | None:
    if not shown.solved.number:
        return None
    solvers = t("puzzle.solvers", number=shown.solved.number, names=solver_names(shown.solved))
    is_listed = shown.attempt.is_solved and shown.is_named
    return lines(solvers, "-# " + t("puzzle.listed") if is_listed else None)
