"""Write the table of 5×5 openings: `python -m scripts.solve_openings`. It takes a few minutes."""

from pathlib import Path

import numpy as np

from engine import Board
from engine.variants.five import exact
from engine.variants.five.bits import each_cell, free, sides


def main():
    mine, theirs = sides(Board(5))
    table = {}
    for marks in range(exact.TABLE_MARKS + 1):
        keys, first = np.unique(exact.key_of(mine, theirs), return_index=True)
        mine, theirs = mine[first], theirs[first]
        plies = exact.prove(mine, theirs, mover_wins=True)
        plies[plies == 0] = exact.prove(mine[plies == 0], theirs[plies == 0], mover_wins=False)
        table.update(zip(keys[plies > 0], plies[plies > 0], strict=True))
        print(
            f"{marks} marks: {np.count_nonzero(plies):,} of {len(keys):,} are not drawn", flush=True
        )
        parent, move = each_cell(free(mine, theirs))
        mine, theirs = theirs[parent], mine[parent] | move
    keys, plies = np.array(sorted(table.items())).T
    path = Path(exact.__file__).with_name("openings.npz")
    np.savez_compressed(path, keys=keys, plies=plies.astype(np.int8))


if __name__ == "__main__":
    main()
