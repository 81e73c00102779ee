"""Training by gradient descent. Each step takes one position, and touches only its rows."""

import numpy as np
from numpy.typing import NDArray

from engine.kernels import kernel
from engine.learning.taught import Weights
from engine.variants.ultimate import network, state
from engine.variants.ultimate.games import Lessons
from engine.variants.ultimate.state import SIDE, TARGET
from engine.variants.ultimate.weights import BIASES, BIG_LINES, DRAWS, HIDDEN, OUTPUTS, ROWS, SCALE

Draft = NDArray[np.float32]
"""These are weights in training, where a step is far smaller than whole numbers could hold."""


def first_draft(rng: np.random.Generator) -> Draft:
    draft = rng.normal(0, 0.02, (ROWS, HIDDEN)).astype(np.float32)
    draft[:BIG_LINES:27] = draft[BIG_LINES:BIASES:64] = 0  # These are the rows of empty lines.
    draft[OUTPUTS:] = rng.normal(0, 0.1, HIDDEN)
    draft[DRAWS] = 0
    return draft


def draft_of(weights: Weights) -> Draft:
    return weights.astype(np.float32) / np.float32(SCALE)


def rounded(draft: Draft) -> Weights:
    return np.round(draft * SCALE).astype(np.int16)


@kernel
def descend(
    draft: Draft, lessons: Lessons, steps: int, rate: float, rng: np.random.Generator
) -> None:
    """Improve the draft in place. The steps shrink to nothing, which lets it settle."""
    here, rows = state.start(), np.empty(network.MOST_ROWS + 1, np.int16)
    fired, blame = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32)
    for step in range(steps):
        lesson = int(rng.random() * len(lessons.worths))
        state.turn(lessons.states[lesson], int(rng.random() * 8), here)
        count = network.list_rows(here, here[SIDE], rows)
        rows[count], outputs = BIASES + here[TARGET], OUTPUTS + here[TARGET]

        fired[:] = 0
        for row in rows[: count + 1]:
            for neuron in range(HIDDEN):
                fired[neuron] += draft[row, neuron]
        value, draw = np.float32(0), np.float32(0)
        for neuron in range(HIDDEN):
            fired[neuron] = max(fired[neuron], np.float32(0))
            value += fired[neuron] * draft[outputs, neuron]
            draw += fired[neuron] * draft[DRAWS, neuron]

        stride = rate * (1 - step / steps)
        value_error = lessons.worths[lesson] - network.squash(float(value))
        draw_error = lessons.draws[lesson] - (network.squash(float(draw)) + 1) / 2
        to_value, to_draw = np.float32(stride * value_error), np.float32(stride * draw_error / 2)
        for neuron in range(HIDDEN):
            passed_on = to_value * draft[outputs, neuron] + to_draw * draft[DRAWS, neuron]
            blame[neuron] = passed_on * np.float32(fired[neuron] > 0)
            draft[outputs, neuron] += to_value * fired[neuron]
            draft[DRAWS, neuron] += to_draw * fired[neuron]
        for row in rows[: count + 1]:
            for neuron in range(HIDDEN):
                draft[row, neuron] += blame[neuron]
