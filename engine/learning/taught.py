"""A network that teaches itself, round after round, and the file that holds it."""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass, field
from operator import index
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import EngineError

Weights = NDArray[np.int16]

GAMES_IN_A_ROUND = 10_000
MOST_IN_A_ROUND = 50_000
"""The positions of the last few rounds are held in memory, at about 3 KB a game."""
MOST_ROUNDS = 100
MOST_BYTES = 16 << 20
"""A network is far smaller than this, packed or not."""


@dataclass(frozen=True, eq=False)
class TaughtNetwork:
    """A network that has been through `rounds` rounds of its own games. Threads may share it."""

    weights: Weights = field(repr=False)
    rounds: int

    @classmethod
    def unpack(cls, packed: bytes, shape: tuple[int, int]) -> TaughtNetwork:
        try:
            if len(packed) > MOST_BYTES or _unpacked_size(packed) > MOST_BYTES:
                raise MemoryError
            with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
                weights, rounds = np.asarray(arrays["weights"]), index(arrays["rounds"])
        except MemoryError:  # NumPy raises it too, where an array's header claims a vast size.
            raise EngineError("It is too large to be a network.") from None
        except Exception:  # Zip and NumPy raise a dozen kinds of error between them.
            raise EngineError("It is damaged, or is not a network.") from None
        if weights.shape != shape or weights.dtype.name != "int16":
            raise EngineError(
                "It is damaged, or is another kind of network: its weights are "
                f"{weights.dtype.name} of shape {weights.shape}, not int16 of shape {shape}."
            )
        return cls(np.ascontiguousarray(weights, np.int16), rounds)

    def pack(self) -> bytes:
        """A NumPy .npz file. This is the stored format."""
        file = io.BytesIO()
        np.savez_compressed(file, weights=self.weights, rounds=self.rounds)
        return file.getvalue()


def _unpacked_size(packed: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return sum(member.file_size for member in archive.infolist())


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
