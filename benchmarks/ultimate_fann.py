"""Why Ultimate's network is not FANN's: how many positions FANN could judge in a second."""

import numpy as np
from fann2 import libfann

from benchmarks.measure import seconds
from engine.variants.ultimate.weights import BIASES, HIDDEN

RUNS = 2_000
SHAPES = {
    "The same shape as ours": (BIASES, HIDDEN, 2),
    "A small one, with two inputs for each cell and ten for the target": (172, 32, 1),
}


def main():
    for name, shape in SHAPES.items():
        network = libfann.neural_net()
        network.create_standard_array(shape)
        inputs = (np.random.default_rng(0).random(shape[0]) < 0.1).astype(float).tolist()
        took = sum(seconds(network.run, inputs) for _ in range(RUNS))
        print(f"{name}: {RUNS / took:,.0f} a second, with no search around it")


if __name__ == "__main__":
    main()
