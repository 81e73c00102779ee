"""What a match came to."""

from collections import defaultdict
from dataclasses import dataclass
from math import sqrt
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from engine.arena.game import Game, Timing
from engine.files import replacing
from engine.position import other

Z = 1.96
"""The standard errors to each side of a 95% interval."""


class Pace(NamedTuple):
    """One player's seconds for a move. Each is None if no move showed it."""

    mean: float | None
    slowest: float | None
    cpu: float | None

    def __str__(self) -> str:
        if self.mean is None or self.slowest is None:
            return "made no move"
        cpu = "" if self.cpu is None else f" ({_duration(self.cpu)} of CPU)"
        return f"took {_duration(self.mean)} a move{cpu}, and {_duration(self.slowest)} at most"


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{2 * (seconds < 0.01)}f} ms"


@dataclass(frozen=True, repr=False)
class Result:
    """A match, from the side of its first player. Each pair of values is in the players' order."""

    names: tuple[str, str]
    board: str
    seed: int
    opening: int
    games: tuple[Game, ...]

    @property
    def points(self) -> list[float]:
        return [game.points for game in self.games]

    @property
    def won(self) -> int:
        return self.points.count(1)

    @property
    def drawn(self) -> int:
        return self.points.count(0.5)

    @property
    def lost(self) -> int:
        return self.points.count(0)

    @property
    def score(self) -> float:
        """The share of the points, with a draw counting half."""
        return fmean(self.points)

    @property
    def interval(self) -> tuple[float, float]:
        """Where the true score lies, with 95% confidence.

        As Agresti and Coull do, it adds two wins and two losses, so that a short or one-sided
        match claims no certainty. Two games from one opening are one observation.
        """
        groups = defaultdict(list)
        for game in self.games:
            groups[(game.number + 1) // 2 if self.opening else game.number].append(game.points)
        seen = [*map(fmean, groups.values()), 0, 0, 1, 1]
        middle = fmean(seen)
        error = Z * sqrt(fmean((each - middle) ** 2 for each in seen) / len(seen))
        return max(min(middle - error, self.score), 0.0), min(max(middle + error, self.score), 1.0)

    @property
    def timings(self) -> tuple[list[Timing], list[Timing]]:
        return (
            [timing for game in self.games for timing in game.timings[game.side]],
            [timing for game in self.games for timing in game.timings[other(game.side)]],
        )

    @property
    def pace(self) -> tuple[Pace, Pace]:
        first, second = map(_pace, self.timings)
        return first, second

    @property
    def forfeits(self) -> list[str]:
        """A sentence for each game that was lost by a crash, a hang or an illegal move."""
        return [game.fault(self.names) for game in self.games if game.forfeit]

    def save(self, path: str | PathLike[str]) -> None:
        """A game to a line, as people write moves. A forfeit is unfinished, so it is a remark."""
        lines = []
        for game in self.games:
            names = [game.position.name_of(cell) for cell in game.moves]
            moves = ("," if all(map(str.isdigit, names)) else " ").join(names)
            lines.append(f"# {game.fault(self.names)} Moves: {moves}" if game.forfeit else moves)
        with replacing(Path(path)) as scratch:
            scratch.write_text("".join(f"{line}\n" for line in lines), "utf-8", "replace")

    def __repr__(self) -> str:
        """It leaves out the times, and so is the same whenever the seed is."""
        low, high = self.interval
        line = (
            f"{' against '.join(self.names)}: won {self.won}, drew {self.drawn}, lost {self.lost}."
            f" Score {self.score:.1%} (95% interval: {low:.1%} to {high:.1%})."
        )
        forfeits = self.forfeits
        return f"{line}\nForfeits: {len(forfeits)}. {forfeits[0]}" if forfeits else line


def _pace(timings: list[Timing]) -> Pace:
    seconds = [timing.seconds for timing in timings]
    cpu = [timing.cpu for timing in timings if timing.cpu is not None]
    return Pace(
        fmean(seconds) if seconds else None, max(seconds, default=None), fmean(cpu) if cpu else None
    )
