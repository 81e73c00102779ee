"""The games that a network learns from, and those that decide whether it has improved."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.kernels import inline, kernel
from engine.variants.ultimate import state
from engine.variants.ultimate.search import Mind, Options, pick, search
from engine.variants.ultimate.state import LENGTH, SIDE, State

WORK = 600
"""Many quick games teach more than a few careful ones."""
OPENING_PLIES, OPENING_NOISE, LATER_NOISE = 6, 0.4, 0.05
"""Noise makes the games differ, so that the network also meets positions that it would avoid."""
HINDSIGHT = 0.8
"""A position's worth comes this much from what followed, and otherwise from the search in it."""
MATCH_OPENING = 4
"""Each pair of games in a match starts after this many random moves."""


class Lessons(NamedTuple):
    """Positions, what each was worth to the side to move, and its chance of a draw."""

    states: NDArray[np.int16]
    worths: NDArray[np.float32]
    draws: NDArray[np.float32]


@kernel
def random_games(count: int, rng: np.random.Generator) -> Lessons:
    """Each position is worth what its game ended in."""
    states, worths, draws = _room_for(count)
    size, moves = 0, np.empty(81, np.int8)
    for _ in range(count):
        here, first = state.start(), size
        while not state.is_over(here):
            state.copy(here, states[size])
            size += 1
            _play_at_random(here, moves, rng)
        for place in range(first, size):
            worths[place], draws[place] = _result(here, states[place, SIDE]), not state.is_won(here)
    return Lessons(states[:size].copy(), worths[:size].copy(), draws[:size].copy())


@kernel
def own_games(mind: Mind, count: int, rng: np.random.Generator) -> Lessons:
    """The network plays both sides."""
    states, worths, draws = _room_for(count)
    size, expected = 0, np.empty(81, np.float32)
    for _ in range(count):
        here, first = state.start(), size
        while not state.is_over(here):
            ply, options = size - first, _search(mind, here)
            noise = OPENING_NOISE if ply < OPENING_PLIES else LATER_NOISE
            played = options[pick(options, noise, rng)]
            state.copy(here, states[size])
            worths[size], draws[size] = min(max(options[0]["value"], -1), 1), options[0]["draw"]
            expected[ply] = min(max(played["value"], -1), 1)
            size += 1
            state.play(here, played["move"])
        # Carry back how much better each move went than the search expected. A move that the
        # noise chose is measured against its own value, so it does not count against the position.
        for place in range(size - 2, first - 1, -1):
            surprise = -worths[place + 1] - expected[place - first]
            worths[place] = min(max(worths[place] + HINDSIGHT * surprise, -1), 1)
            draws[place] += HINDSIGHT * (draws[place + 1] - draws[place])
    return Lessons(states[:size].copy(), worths[:size].copy(), draws[:size].copy())


@kernel
def match(challenger: Mind, champion: Mind, pairs: int, rng: np.random.Generator) -> float:
    """The challenger's share of the points. It plays each opening from both sides."""
    total, moves = 0.0, np.empty(81, np.int8)
    for _ in range(pairs):
        opening = state.start()
        for _ in range(MATCH_OPENING):
            _play_at_random(opening, moves, rng)
        for side in range(2):
            here = opening.copy()
            while not state.is_over(here):
                mind = challenger if here[SIDE] == side else champion
                state.play(here, _search(mind, here)[0]["move"])
            total += (_result(here, side) + 1) / 2
    return total / (2 * pairs)


@inline
def _search(mind: Mind, here: State) -> Options:
    work = int(np.int64(WORK))  # For a plain number, Numba would compile the search again.
    return search(mind, here, work, work, 0.0)


@inline
def _room_for(games: int) -> Lessons:
    most = 81 * games
    states = np.empty((most, LENGTH), np.int16)
    return Lessons(states, np.empty(most, np.float32), np.empty(most, np.float32))


@inline
def _play_at_random(here: State, moves: NDArray[np.int8], rng: np.random.Generator) -> None:
    state.play(here, moves[int(rng.random() * state.list_moves(here, moves))])


@inline
def _result(end: State, side: int) -> int:
    return (-1 if end[SIDE] == side else 1) * state.is_won(end)
