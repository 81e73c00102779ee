"""Adding a game to the apprentice's log, and saying what that taught it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.board import Board
from engine.learning.log import SelfPlayLog
from engine.position import Mark
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.positions import COUNT, number

LessonKind = Literal["loses", "wins", "positions", "nothing"]

MOST_GAMES = COUNT - 1
"""A game is kept only if it reaches a new position, so a log never outgrows this, or forgets."""


class Lesson(NamedTuple):
    """The most useful thing that one game has added."""

    kind: LessonKind
    number: int = 0
    """This is the number of the move that loses or wins, from 1, or else how many positions."""


def study(log: SelfPlayLog, moves: Sequence[int], side: Mark) -> tuple[SelfPlayLog, Lesson]:
    """The log after a whole game in which the apprentice was `side`, and the lesson."""
    boards = [Board.from_moves(moves[:count]) for count in range(1, len(moves) + 1)]
    before = Knowledge(log)
    new = sum(not before.seen[number(board)] for board in boards)
    if not new:
        return log, Lesson("nothing")
    log += SelfPlayLog.from_games([moves])
    after = Knowledge(log)
    for board in boards:  # The earliest of its own moves is the one that it matters most to know.
        here = number(board)
        if board.turn != side and after.at_most[here] == -1 != before.at_most[here]:
            return log, Lesson("loses", board.ply)
        if board.turn != side and after.at_least[here] == 1 != before.at_least[here]:
            return log, Lesson("wins", board.ply)
    return log, Lesson("positions", new)
