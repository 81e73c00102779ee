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


class Standard(NamedTuple):
    """The least that is asked of a log, whatever log came before it."""

    games: int
    """In a smaller log, a good grade could be luck."""
    mistakes: int


def may_replace(new: Grade, new_games: int, old: Grade, old_games: int, standard: Standard) -> bool:
    """Whether a log meets the standard, or is at least surely no step back.

    Neither way allows any slack against the old log, so no run of retrains can wear a log down.
    """
    if new_games >= standard.games and new.mistakes <= standard.mistakes:
        return True
    is_exact = new.margin == 0
    return new.mistakes <= old.mistakes and (is_exact or new_games >= old_games)
