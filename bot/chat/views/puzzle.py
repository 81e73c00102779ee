"""The daily puzzle, and a result that gives nothing away."""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.cells import cell_name
from bot.chat.views.layouts import layout_of
from bot.chat.views.parts import View, card, lines, row
from bot.chat.views.people import Names, listed, mention
from bot.chat.views.scene import Actions, Scene
from bot.domain.game import replay
from bot.domain.guild_settings import GuildSettings
from bot.domain.puzzle import MISS, RIGHT, SLOW
from bot.i18n import RelativeTime, Texts
from bot.services.puzzles import PuzzleCard, date_of

IN_A_PUZZLE = Actions(Action.PUZZLE_CELL, Action.PUZZLE_PICK, Action.PUZZLE_UNPICK)
SQUARES = str.maketrans({RIGHT: "🟩", SLOW: "🟨", MISS: "🟥"})


def puzzle_view(t: Texts, shown: PuzzleCard, look: GuildSettings, names: Names) -> View:
    puzzle, attempt, layout = shown.puzzle, shown.attempt, layout_of(shown.puzzle.variant)
    # After the last miss it goes back to the start, and shows the first move of the answer.
    has_failed = attempt.is_over and not attempt.is_solved
    moves = puzzle.moves + bytes([puzzle.answer]) if has_failed else attempt.moves
    board, start = replay(moves, puzzle.variant_id), replay(puzzle.moves, puzzle.variant_id)
    scene = Scene(
        *(attempt.day, IN_A_PUZZLE, board, moves[-1], attempt.picked, attempt.is_over),
        *(look.x_face, look.o_face),
    )
    mark = layout.faces(look.x_face, look.o_face)[start.turn]
    header = lines(
        _title(t, shown),
        t("puzzle.task", mark=mark, count=puzzle.length),
        "-# " + layout.title(t, puzzle.variant),
    )
    if not attempt.is_over:
        notes = lines(
            _progress(t, shown),
            layout.guidance(t, scene),
            "-# " + layout.last_move(t, scene),
            "-# " + t("puzzle.tries", number=attempt.misses_left),
        )
        return card(header, *layout.cells(t, scene), notes, colour=look.colour)
    cell, place = cell_name(start, puzzle.answer), layout.place_of(t, start, puzzle.answer)
    notes = lines(
        t("puzzle.failed", cell=cell, place=place) if has_failed else t("puzzle.solved"),
        _score(t, shown),
        _solvers(t, shown, names),
        "-# " + t("puzzle.next", when=RelativeTime(shown.next_at)),
    )
    share = ButtonId(Action.SHARE_PUZZLE, attempt.day).button(t("button.share"))
    return card(header, *layout.cells(t, scene), notes, row(share), colour=look.colour)


def shared_result_view(t: Texts, shown: PuzzleCard, colour: int) -> View:
    attempt = shown.attempt
    key = "puzzle.they_solved" if attempt.is_solved else "puzzle.they_tried"
    play = ButtonId(Action.PUZZLE, 0).button(t("button.puzzle"), style=ButtonStyle.primary)
    return card(
        lines(_title(t, shown), t(key, player=mention(t, attempt.user_id))),
        lines(_score(t, shown), "-# " + t("puzzle.legend")),
        row(play),
        colour=colour,
    )


def _title(t: Texts, shown: PuzzleCard) -> str:
    return f"### 🧩 {t('puzzle.title', date=t.date(date_of(shown.attempt.day)))}"


def _progress(t: Texts, shown: PuzzleCard) -> str | None:
    attempt = shown.attempt
    if attempt.missed:
        board = replay(attempt.moves, shown.puzzle.variant_id)
        return t("puzzle.missed", cells=", ".join(cell_name(board, c) for c in attempt.missed))
    if not attempt.trail:
        return None
    key = "puzzle.right" if attempt.trail.endswith(RIGHT) else "puzzle.slow"
    return t(key, number=attempt.moves_left)


def _score(t: Texts, shown: PuzzleCard) -> str:
    streak = t("stats.streak", streak=shown.streak.current, best=shown.streak.best)
    return f"{shown.attempt.trail.translate(SQUARES)} · {streak}"


def _solvers(t: Texts, shown: PuzzleCard, names: Names) -> str | None:
    if not shown.solvers:
        return None
    who = ", ".join(listed(t, user_id, names) for user_id in shown.first_solvers)
    more = ", …" if shown.solvers > len(shown.first_solvers) else ""
    return t("puzzle.solvers", number=shown.solvers, names=who + more)
