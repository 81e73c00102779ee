"""The log: an immutable collection of whole games, which every thread shares."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.board import Board, check_size
from engine.errors import EngineError, whole_number
from engine.learning import logfile
from engine.learning.selfplay import (
    BATCH,
    MAX_GAMES,
    UNPLAYED,
    Moves,
    are_whole,
    endings,
    play_games,
    whole_game,
)


class Results(NamedTuple):
    """How the games of a log ended."""

    x_wins: int
    o_wins: int
    draws: int


@dataclass(frozen=True, eq=False)
class SelfPlayLog:
    """Whole games to learn from. Make one with `generate`, `from_games` or `from_csv`."""

    size: int
    results: Results
    moves: Moves = field(repr=False)

    @property
    def variant_id(self) -> int:
        return Board(self.size).variant_id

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
        if not 1 <= whole_number(games, "The number of games") <= MAX_GAMES:
            raise EngineError(f"A log holds from 1 to {MAX_GAMES:,} games, not {games:,}.")
        if seed is not None and whole_number(seed, "The seed") < 0:
            raise EngineError(f"A log's seed is 0 or more, not {seed}.")
        rng = np.random.default_rng(seed)
        moves = np.empty((games, size * size), dtype=np.int8)
        for start in range(0, games, BATCH):
            count = min(BATCH, games - start)
            moves[start : start + count] = play_games(count, size, rng)
            progress(start + count)
        return cls._of(moves, size)

    @classmethod
    def from_games(cls, games: Iterable[Iterable[int]], size: int = 3) -> SelfPlayLog:
        """Each game is its cells, from 0, played to the end. There may be no games at all."""
        check_size(size)
        if not isinstance(games, Iterable):
            raise EngineError(f"The games are a list of lists of cells, not {games!r}.")
        rows = bytearray()
        for count, game in enumerate(games, 1):
            _check_count(count)
            try:
                rows += whole_game(game, size)
            except EngineError as error:
                raise EngineError(f"Game {count}: {error}") from None
        return cls._of(np.frombuffer(rows, dtype=np.int8).reshape(-1, size * size), size)

    @classmethod
    def from_csv(
        cls, path: str | PathLike[str], *, progress: Callable[[int], None] = lambda read: None
    ) -> SelfPlayLog:
        """Read the article's CSV or a list of games, plain or gzipped, checking every move."""
        return cls._of(logfile.read(_path(path), progress), logfile.SIZE)

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the article's CSV, gzipped if `path` ends in ".gz"."""
        logfile.write(_path(path), self.moves)

    @classmethod
    def unpack(cls, packed: bytes, size: int) -> SelfPlayLog:
        """The inverse of `pack`."""
        check_size(size)
        try:
            moves = np.frombuffer(zlib.decompress(packed), dtype=np.int8).reshape(-1, size * size)
        except (zlib.error, ValueError, TypeError) as error:
            raise EngineError(f"The packed log is damaged ({error}).") from None
        if moves.min(initial=0) < UNPLAYED or moves.max(initial=0) >= size * size:
            raise EngineError("The packed log is damaged (it holds no legal games).")
        return cls._of(moves, size)

    def pack(self) -> bytes:
        """The moves, a byte for each cell of each game, deflated. This is the stored format."""
        return zlib.compress(self.moves.ravel().data, level=1)

    @classmethod
    def _of(cls, moves: Moves, size: int) -> SelfPlayLog:
        moves.flags.writeable = False
        x_wins = o_wins = 0
        for start in range(0, len(moves), BATCH):
            batch = moves[start : start + BATCH]
            length, decided = endings(batch, size)
            if not are_whole(batch, length):
                raise EngineError("The log is damaged (a game is unfinished or breaks the rules).")
            x_wins += int((decided & (length % 2 == 1)).sum())
            o_wins += int((decided & (length % 2 == 0)).sum())
        results = Results(x_wins, o_wins, len(moves) - x_wins - o_wins)
        return cls(size, results, moves)

    def __len__(self) -> int:
        return len(self.moves)

    def __add__(self, other: SelfPlayLog) -> SelfPlayLog:
        """A new log with the games of both."""
        if not isinstance(other, SelfPlayLog):
            return NotImplemented
        if other.size != self.size:
            raise EngineError("Those logs are of different boards, so they cannot be added.")
        _check_count(len(self) + len(other))
        return self._of(np.concatenate([self.moves, other.moves]), self.size)


def _check_count(games: int) -> None:
    if games > MAX_GAMES:
        raise EngineError(f"A log holds at most {MAX_GAMES:,} games. Use fewer.")


def _path(path: str | PathLike[str]) -> Path:
    if not isinstance(path, str | PathLike):
        raise EngineError(f"Give the file's path, not a {type(path).__name__}.")
    return Path(path)
