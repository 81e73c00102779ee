"""A grade measures a log, quickly enough to decide whether it may replace the one in use."""

from typing import NamedTuple


class Grade(NamedTuple):
    """How often `master` can go wrong on one log, in a fixed set of positions."""

    mistakes: int
    positions: int
    margin: int
    """Two equally good logs may differ by this many mistakes. It is 0 if the grade is exact."""
    wins_against_random: tuple[float, ...]
    """The share of wins as X, then as O. It is empty if the grade is an estimate."""


def is_weaker(new: Grade, new_games: int, old: Grade, old_games: int) -> bool:
    # A smaller log gets no margin, or the log could be worn down one margin at a time.
    margin = old.margin if new_games >= old_games else 0
    return new.mistakes > old.mistakes + margin
