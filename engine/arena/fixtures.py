"""The games of a match, as its seed decides them before any is played."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from engine.position import SIDES, Mark, Position

TRIES = 20
"""After this many draws an opening may repeat, since a small board has few."""


class Fixture(NamedTuple):
    """One game to play. `side` is the first player's, and the seeds are X's and O's."""

    number: int
    side: Mark
    seeds: tuple[int, int]
    opening: tuple[int, ...]


def fixtures(start: Position, games: int, seed: int, plies: int) -> Iterator[Fixture]:
    """Sides alternate, and each two games share an opening. Nearby seeds have nothing in common."""
    rng, used = Random(str(seed)), set[tuple[int, ...]]()
    for index in range(games):
        if index % 2 == 0:
            for _ in range(TRIES):
                if (opening := _opening(start, plies, rng)) not in used or not plies:
                    break
            used.add(opening)
        seeds = rng.getrandbits(31), rng.getrandbits(31)  # Any program's int can hold these.
        yield Fixture(index + 1, SIDES[index % 2], seeds, opening)


def _opening(start: Position, plies: int, rng: Random) -> tuple[int, ...]:
    board, moves = start, list[int]()
    while len(moves) < plies:
        moves.append(rng.choice(board.legal_moves))
        if (board := board.play(moves[-1])).is_over:
            board, moves = start, []
    return tuple(moves)
