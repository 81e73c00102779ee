"""An immutable, indexed snapshot of random games, shared by every thread."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine import logfile
from engine.board import check_size
from engine.errors import EngineError
from engine.five.instinct import Instinct
from engine.hindsight import Hindsight
from engine.index import MoveIndex
from engine.selfplay import BATCH, MAX_GAMES, UNPLAYED, Moves, endings, play_games


class Results(NamedTuple):
    x_wins: int
    o_wins: int
    draws: int


@dataclass(frozen=True, eq=False)
class SelfPlayLog:
    """Games between two players who move at random. Make one with `generate` or `from_csv`."""

    size: int
    results: Results
    moves: Moves = field(repr=False)
    lessons: Hindsight | Instinct = field(repr=False)
    """A 3×3 log covers its board, and is read by position. A 5×5 one is read by features."""

    @classmethod
    def generate(
        cls,
        games: int = 50_000,
        seed: int | None = None,
        size: int = 3,
        *,
        progress: Callable[[int], None] = lambda played: None,
    ) -> SelfPlayLog:
        """Play `games` games. `progress` hears how many are done, and may raise to stop."""
        check_size(size)
        if not 1 <= games <= MAX_GAMES:
            raise EngineError(f"A log holds from 1 to {MAX_GAMES:,} games, not {games:,}.")
        if seed is not None and seed < 0:
            raise EngineError(f"A log's seed is 0 or more, not {seed}.")
        rng = np.random.default_rng(seed)
        moves = np.empty((games, size * size), dtype=np.int8)
        for start in range(0, games, BATCH):
            count = min(BATCH, games - start)
            moves[start : start + count] = play_games(count, size, rng)
            progress(start + count)
        return cls._of(moves, size)

    @classmethod
    def from_csv(cls, path: str | PathLike[str]) -> SelfPlayLog:
        """Read the article's CSV, plain or gzipped. Every row is checked against the rules."""
        return cls._of(logfile.read(Path(path)), 3)

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the article's CSV, gzipped if `path` ends in ".gz"."""
        if self.size != 3:
            raise EngineError("The article's CSV holds 3×3 games only.")
        logfile.write(Path(path), self.moves)

    @classmethod
    def unpack(cls, packed: bytes, size: int) -> SelfPlayLog:
        """The inverse of `pack`."""
        try:
            moves = np.frombuffer(zlib.decompress(packed), dtype=np.int8).reshape(-1, size * size)
        except (zlib.error, ValueError) as error:
            raise EngineError(f"The packed log is damaged ({error}).") from None
        if not moves.size or moves.min() < UNPLAYED or moves.max() >= size * size:
            raise EngineError("The packed log is damaged (it holds no legal games).")
        return cls._of(moves, size)

    def pack(self) -> bytes:
        """The moves, a byte for each cell of each game, deflated. This is the stored format."""
        return zlib.compress(self.moves.data, level=1)

    @classmethod
    def _of(cls, moves: Moves, size: int) -> SelfPlayLog:
        moves.flags.writeable = False
        x_wins = o_wins = 0
        for start in range(0, len(moves), BATCH):
            length, decided = endings(moves[start : start + BATCH], size)
            x_wins += int((decided & (length % 2 == 1)).sum())
            o_wins += int((decided & (length % 2 == 0)).sum())
        results = Results(x_wins, o_wins, len(moves) - x_wins - o_wins)
        lessons = Hindsight(MoveIndex(moves)) if size == 3 else Instinct(moves)
        return cls(size, results, moves, lessons)

    def __len__(self) -> int:
        return len(self.moves)
