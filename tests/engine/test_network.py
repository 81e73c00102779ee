import numpy as np
import pytest

from engine.errors import EngineError
from engine.learning import network
from engine.learning.network import Recipe, Trainer


def fit(backend, inputs, targets, recipe, seed=0):
    return Trainer(backend, np.random.default_rng(seed)).fit(inputs, targets, recipe)


@pytest.mark.parametrize("epochs", [0, 1, 30])
@pytest.mark.parametrize(("width", "hidden"), [(1, 4), (7, 5)])
def test_the_back_ends_agree_from_the_same_weights(fann, width, hidden, epochs):
    rng = np.random.default_rng(3)
    inputs, targets = rng.uniform(0, 9, (40, width)), rng.uniform(0, 1, 40)
    recipe = Recipe(hidden, epochs, 0)
    on_fann, on_numpy = (fit(b, inputs, targets, recipe).run(inputs) for b in (fann, "numpy"))
    assert on_numpy == pytest.approx(on_fann, abs=1e-4)


def test_it_learns_and_repeats(backend):
    inputs, targets = np.eye(3), [0.2, 0.8, 0.5]
    first, again = (fit(backend, inputs, targets, Recipe(4, 500, 1e-5)).run(inputs) for _ in "12")
    assert first == again
    assert first == pytest.approx(targets, abs=0.03)


def test_an_input_of_the_wrong_width_is_an_error(backend):
    with pytest.raises(ValueError, match=r"inputs|mismatch"):
        fit(backend, np.eye(3), [0, 1, 0], Recipe(4, 1, 0)).run(np.eye(2))


def test_without_fann_only_auto_falls_back(monkeypatch):
    monkeypatch.setattr(network, "libfann", None)
    assert network.resolve("auto") == "numpy"
    with pytest.raises(EngineError, match="not installed"):
        network.resolve("fann")
