"""FANN's default network in NumPy, for machines that cannot have FANN.

It follows FANN 2.2 step for step: a stepwise sigmoid, the tanh error function and batch RPROP.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The stepwise sigmoid joins these points of the true one, and is 0 or 1 beyond them.
_LEVELS = np.array([0.005, 0.05, 0.25, 0.75, 0.95, 0.995])
_KNOTS = np.log(_LEVELS / (1 - _LEVELS))

# These are FANN's own limits and its defaults for RPROP.
_LARGEST_MISS = 0.9999999
_FLATTEST = (0.01, 0.99)
_FIRST_STEP, _SMALLEST_STEP, _LARGEST_STEP = 0.1, 1e-4, 50
_GROW, _SHRINK = 1.2, 0.5
_LARGEST_WEIGHT = 1500


class NumpyNetwork:
    """A `Network` that gives FANN's results without FANN."""

    def __init__(self, hidden: Floats, output: Floats) -> None:
        self._weights = np.concatenate([hidden.ravel(), output])
        self._hidden = self._weights[: hidden.size].reshape(hidden.shape)
        self._output = self._weights[hidden.size :]
        self._steps = np.full_like(self._weights, _FIRST_STEP)
        self._last_slopes = np.zeros_like(self._weights)

    def trainer(self, inputs: Floats, targets: Floats) -> Callable[[], float]:
        biased = _with_bias(inputs)
        return lambda: self._epoch(biased, targets)

    def run(self, inputs: Floats) -> list[float]:
        outputs: list[float] = self._forward(_with_bias(inputs))[1].tolist()
        return outputs

    def _forward(self, biased: Floats) -> tuple[Floats, Floats]:
        hidden = _sigmoid(biased @ self._hidden.T)
        return hidden, _sigmoid(hidden @ self._output[:-1] + self._output[-1])

    def _epoch(self, biased: Floats, targets: Floats) -> float:
        hidden, output = self._forward(biased)
        miss = targets - output
        blame = 2 * np.arctanh(miss.clip(-_LARGEST_MISS, _LARGEST_MISS)) * _slope(output)
        hidden_blame = blame[:, None] * self._output[:-1] * _slope(hidden)
        self._step(
            np.concatenate([(hidden_blame.T @ biased).ravel(), blame @ hidden, [blame.sum()]])
        )
        return float(miss @ miss) / len(miss)

    def _step(self, slopes: Floats) -> None:
        """RPROP: a weight's step grows while its slope keeps its sign, and halves when it flips."""
        steady = slopes * self._last_slopes >= 0
        steps = np.maximum(self._steps, _SMALLEST_STEP) * np.where(steady, _GROW, _SHRINK)
        self._steps = np.minimum(steps, _LARGEST_STEP)
        self._last_slopes = slopes * steady
        # FANN steps upwards on a slope of zero, where the textbook stands still.
        self._weights += np.where(self._last_slopes < 0, -self._steps, self._steps)
        self._weights.clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT, out=self._weights)


def _with_bias(inputs: Floats) -> Floats:
    return np.column_stack([inputs, np.ones(len(inputs))])


def _sigmoid(total: Floats) -> Floats:
    return np.asarray(np.interp(total, _KNOTS, _LEVELS, left=0, right=1))


def _slope(value: Floats) -> Floats:
    value = value.clip(*_FLATTEST)
    return value * (1 - value)
