"""`/ttt puzzle`, which is the same for all each day, and `/ttt practice`, which has no end.

The files here play a puzzle of either kind. The folders `daily` and `practice` stand on them.
"""

from bot.chat.job import Job
from bot.chat.routing import SHARED_FOR, Button, Command
from bot.clock import HOUR, MINUTE
from bot.features import Feature, Ranking, Routine
from bot.features.puzzles.checks import PuzzleChecks
from bot.features.puzzles.commands import cell_buttons
from bot.features.puzzles.daily import views as daily_views
from bot.features.puzzles.daily.commands import DailyCommands
from bot.features.puzzles.daily.pointer import Pointer
from bot.features.puzzles.daily.post import DailyPost
from bot.features.puzzles.daily.service import DailyPuzzles
from bot.features.puzzles.daily.store import (
    ATTEMPTS,
    FINISHED,
    PUZZLES,
    RANKED,
    SOLVERS,
    SPENT_TRIES,
)
from bot.features.puzzles.practice import views as practice_views
from bot.features.puzzles.practice.commands import BOARD_CHOICES, PracticeCommands
from bot.features.puzzles.practice.store import MISSED_WINS, PRACTICE, STOCK
from bot.features.puzzles.practice.supply import Supply
from bot.features.puzzles.store import PUZZLED, PUZZLERS
from bot.games.occasion import Period
from bot.games.retention import Erasure

EACH_PUZZLE = 0.1
"""A button that is pressed once in each practice puzzle counts as this much of a command."""


def feature(
    daily: DailyCommands,
    dailies: DailyPuzzles,
    post: DailyPost,
    pointer: Pointer,
    practice: PracticeCommands,
    supply: Supply,
    checks: PuzzleChecks,
) -> Feature:
    supplying = Job(supply.work, MINUTE)
    supply.wake = supplying.wake
    return Feature(
        commands=[
            Command("ttt puzzle", daily.show),
            Command("ttt practice", practice.show, {"board": BOARD_CHOICES}),
        ],
        buttons=[
            Button(daily_views.OPEN, daily.open),
            Button("sharepuzzle", daily.share, once_in=SHARED_FOR),
            *cell_buttons(daily_views.PREFIX, daily.play),
            Button(practice_views.NEXT, practice.next, cost=EACH_PUZZLE),
            Button(practice_views.ANSWER, practice.give_up, cost=EACH_PUZZLE),
            *cell_buttons(practice_views.PREFIX, practice.play),
        ],
        jobs=[Job(dailies.tidy, HOUR), supplying],
        routines=[Routine(Period.DAILY, post.write)],
        on_board=[pointer.extras],
        in_record=[daily.record, practice.record],
        activities=[FINISHED, PUZZLED],
        rankings=[Ranking("puzzles", RANKED, per_board=False)],
        checks=[checks.check_daily, checks.check_practice],
        tables=[PUZZLES, ATTEMPTS, SOLVERS, SPENT_TRIES, PRACTICE, MISSED_WINS, STOCK, PUZZLERS],
        erasures=[Erasure(dailies.before_erasing)],
    )
