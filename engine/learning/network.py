"""A small network with one hidden layer and one output, on FANN or on NumPy.

This is the only module that imports fann2.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import EngineError
from engine.learning.numpy_network import NumpyNetwork
from engine.position import Position

try:
    from fann2 import libfann
except ImportError:
    libfann = None

Floats = NDArray[np.float64]
Backend = Literal["auto", "fann", "numpy"]

STARTING_WEIGHTS = (-0.1, 0.1)
"""FANN draws its own from this range too."""


class Network(Protocol):
    """Built from two weight arrays, each with its bias last. Never share one between threads."""

    def trainer(self, inputs: Floats, targets: Floats) -> Callable[[], float]:
        """A function that trains for one epoch and returns the error before that epoch's step."""

    def run(self, inputs: Floats) -> list[float]:
        """The output for each row of `inputs`."""


class FannNetwork:
    """A `Network` that runs on the FANN library."""

    def __init__(self, hidden: Floats, output: Floats) -> None:
        neurons, inputs_and_bias = hidden.shape
        self._inputs = inputs_and_bias - 1
        self._net = libfann.neural_net()
        self._net.create_standard_array([self._inputs, neurons, 1])
        # FANN seeds itself from the system, so only weights of our own make a move repeatable.
        # It numbers neurons through the layers, with a bias neuron last in each.
        set_weight = self._net.set_weight
        for neuron, weights in enumerate(hidden.tolist(), inputs_and_bias):
            for source, weight in enumerate(weights):
                set_weight(source, neuron, weight)
        for source, weight in enumerate(output.tolist(), inputs_and_bias):
            set_weight(source, inputs_and_bias + neurons + 1, weight)

    def trainer(self, inputs: Floats, targets: Floats) -> Callable[[], float]:
        data = libfann.training_data()
        data.set_train_data(self._rows(inputs), targets[:, None].tolist())
        return lambda: float(self._net.train_epoch(data))

    def run(self, inputs: Floats) -> list[float]:
        return [self._net.run(row)[0] for row in self._rows(inputs)]

    def _rows(self, inputs: Floats) -> Sequence[list[float]]:
        if inputs.shape[1:] != (self._inputs,):  # FANN would silently read past the end.
            raise ValueError(f"Expected rows of {self._inputs} inputs, not shape {inputs.shape}")
        rows: list[list[float]] = inputs.tolist()
        return rows


def resolve(backend: Backend) -> Literal["fann", "numpy"]:
    """The back end that a choice of `backend` comes to on this machine."""
    if backend not in ("auto", "fann", "numpy"):
        raise EngineError(f"There is no network back end {backend!r}: use auto, fann or numpy.")
    if backend == "fann" and libfann is None:
        raise EngineError("FANN was asked for, but the fann2 package is not installed.")
    return "numpy" if backend == "numpy" or libfann is None else "fann"


class Recipe(NamedTuple):
    """How many hidden neurons a network has, and when its training stops."""

    hidden: int
    max_epochs: int
    error_goal: float


class Trainer(NamedTuple):
    """Makes fresh networks on one back end, with weights from one generator."""

    backend: Backend
    rng: np.random.Generator

    @classmethod
    def seeded(cls, backend: Backend, seed: int, position: Position) -> Self:
        """A trainer that repeats itself for one seed and position. The seed may be negative."""
        return cls(backend, np.random.default_rng([seed % 2**64, *position.fingerprint]))

    def fit(self, inputs: ArrayLike, targets: ArrayLike, recipe: Recipe) -> Network:
        """Train with FANN's defaults. With no samples the network stays as it started."""
        samples = np.asarray(inputs, dtype=np.float64)
        build = FannNetwork if resolve(self.backend) == "fann" else NumpyNetwork
        network = build(
            self.rng.uniform(*STARTING_WEIGHTS, (recipe.hidden, samples.shape[1] + 1)),
            self.rng.uniform(*STARTING_WEIGHTS, recipe.hidden + 1),
        )
        if len(samples):
            # fann2 never releases the GIL. An epoch at a time lets other threads run between.
            epoch = network.trainer(samples, np.asarray(targets, dtype=np.float64))
            for _ in range(recipe.max_epochs):
                if epoch() < recipe.error_goal:
                    break
        return network
