"""What sets one level of Ultimate apart from another."""

from typing import NamedTuple

from engine.dial import Dial

MOST_OPEN_CELLS = 18
"""An ending with this many is solved in milliseconds."""


class Effort(NamedTuple):
    """Effort is counted in work and never in time, so a seed repeats a game."""

    work: int
    """This counts the moves that the search tries."""
    noise: float
    """Each move's value is blurred by about this much before the best is taken."""
    ambition: float = 0.0
    """It counts a draw as this much of a loss, and so keeps the game alive."""
    horizon: int = 1
    """However little it searches, it sees every forced result within this many plies."""
    misled: bool = False
    """It leans to the moves that look worse, which makes up for never missing a win in hand."""


EFFORT = {
    "easy": Effort(work=1, noise=0.42),
    "medium": Effort(work=100, noise=0.17, horizon=2),
    "hard": Effort(work=3_000, noise=0.08, horizon=4),
    "master": Effort(work=460_000, noise=0.003, ambition=0.25, horizon=4),
}
DIAL = Dial(
    "ultimate",
    EFFORT,
    steps=(
        Effort(work=1, noise=1.1, misled=True),
        Effort(work=1, noise=4),
        Effort(work=1, noise=0.8),
        "easy",
        Effort(work=1, noise=0.28),
        Effort(work=40, noise=0.21, horizon=2),
        "medium",
        Effort(work=300, noise=0.135, horizon=2),
        Effort(work=1_000, noise=0.105, horizon=3),
        "hard",
        Effort(work=9_000, noise=0.055, horizon=4),
        Effort(work=20_000, noise=0.035, horizon=4),
        Effort(work=50_000, noise=0.003, ambition=0.1, horizon=4),
        Effort(work=150_000, noise=0.003, ambition=0.2, horizon=4),
        "master",
    ),
)
