"""A network that teaches itself, round after round, and the file that holds it."""

from __future__ import annotations

import io
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import EngineError

Weights = NDArray[np.int16]

GAMES_IN_A_ROUND = 10_000
MOST_IN_A_ROUND = 50_000
"""The positions of the last few rounds are held in memory, at about 3 KB a game."""
MOST_ROUNDS = 100


@dataclass(frozen=True, eq=False)
class TaughtNetwork:
    """A network that has been through `rounds` rounds of its own games. Threads may share it."""

    weights: Weights = field(repr=False)
    rounds: int

    @classmethod
    def unpack(cls, packed: bytes, shape: tuple[int, int]) -> TaughtNetwork:
        try:
            with np.load(io.BytesIO(packed)) as arrays:
                return cls(arrays["weights"].astype(np.int16).reshape(shape), int(arrays["rounds"]))
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
            raise EngineError("The packed network is damaged.") from None

    def pack(self) -> bytes:
        """A NumPy .npz file. This is the stored format."""
        file = io.BytesIO()
        np.savez_compressed(file, weights=self.weights, rounds=self.rounds)
        return file.getvalue()


class Plan(NamedTuple):
    """A run of training. The same plan and champion give the same networks."""

    rounds: int
    games: int
    """Each round plays this many games to learn from."""
    seed: int


class Round(NamedTuple):
    """How a round's challenger did against the champion."""

    number: int
    score: float | None
    """This is its share of the points, a draw counting half. Round 0 has nobody to beat."""
    winner: TaughtNetwork | None
    """This is the challenger, if it has become the champion."""
