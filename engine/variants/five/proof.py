"""The exact search: can one side force four in a row, whatever the other does?

That side is the attacker. A yes or a no is far cheaper to prove than a position's full value,
because the defender only ever needs one good answer.
"""

import numpy as np
from numpy.typing import NDArray

from engine.board import line_masks
from engine.kernels import inline, kernel
from engine.variants.five.bits import CELLS, SIZE, Masks

Memory = NDArray[np.int64]

_LINES = np.array(line_masks(SIZE), dtype=np.int64)
_LINES_THROUGH = (_LINES >> np.arange(CELLS)[:, None] & 1) @ (1 << np.arange(len(_LINES)))
_BITS_IN = np.bitwise_count(np.arange(1 << 14)).astype(np.int8)

MEMORY_BITS = 18
MEMORY: Memory = np.zeros(1 << MEMORY_BITS, np.int64)
"""This holds answers that were found before. They are exact, so it changes only the speed."""
_SPREAD = 0x2545F4914F6CDD1D
"""Multiplying by a large odd number spreads keys evenly over the memory."""


@kernel
def fewest_moves(
    attackers: Masks, defenders: Masks, attacking: bool, most: int, memory: Memory
) -> NDArray[np.int64]:
    """For each position: in how few moves of its own the attacker wins, or 0 if not in `most`.

    `attacking` says that the attacker is to move.
    """
    found = np.zeros(len(attackers), np.int64)
    urgency = np.empty((CELLS + 1, CELLS), np.int64)
    for index in range(len(attackers)):
        attacker, defender = _wide(attackers[index]), _wide(defenders[index])
        if _wins(attacker, defender, attacking, most, memory, urgency):
            moves = _wide(1)
            while not _wins(attacker, defender, attacking, moves, memory, urgency):
                moves += 1
            found[index] = moves
    return found


@kernel
def _wins(
    attacker: int,
    defender: int,
    attacking: bool,
    moves: int,
    memory: Memory,
    urgency: NDArray[np.int64],
) -> bool:
    free = ~(attacker | defender) & (1 << CELLS) - 1
    left = _count(free)
    moves = min(moves, (left + attacking) // 2)
    if moves == 0:
        return False
    mover, waiting = (attacker, defender) if attacking else (defender, attacker)
    if _winning_cells(mover, free):
        return attacking
    threats = _winning_cells(waiting, free)
    if threats & threats - 1:  # Only one of two threats can be blocked.
        return not attacking
    if threats:
        if attacking:
            return _wins(attacker | threats, defender, not attacking, moves - 1, memory, urgency)
        return _wins(attacker, defender | threats, not attacking, moves, memory, urgency)
    if moves == 1:
        return False

    # An answer is stored as one number, so threads can share the memory without a lock.
    key = ((attacker << CELLS | defender) << 1 | attacking) << 4 | moves
    slot = (key * _SPREAD) >> 64 - MEMORY_BITS & (1 << MEMORY_BITS) - 1
    stored = memory[slot]
    if stored >> 1 == key:
        return bool(stored & 1)

    # Erdős and Selfridge: give each line that the attacker can still fill the weight 2^marks. While
    # the total is under 16 at the defender's turn, the defender can block every line.
    ranks = urgency[left]
    for cell in range(CELLS):
        ranks[cell] = 0
    weight = heaviest = alive = 0
    for index in range(len(_LINES)):
        line = _LINES[index]
        if not line & defender and _count(line & free) <= moves:
            worth = 16 >> _count(line & free)
            weight += worth
            alive |= 1 << index
            cells = line & free
            while cells:
                cell = _count((cells & -cells) - 1)
                ranks[cell] += worth
                heaviest = max(heaviest, ranks[cell])
                cells &= cells - 1
    if (weight + heaviest < 16) if attacking else (weight - heaviest < 8):
        return False
    for cell in range(CELLS):
        ranks[cell] *= 3
    for index in range(len(_LINES)):
        line = _LINES[index]
        if not line & attacker:
            worth = 16 >> _count(line & free)
            alive |= 1 << index
            cells = line & free
            while cells:
                ranks[_count((cells & -cells) - 1)] += worth
                cells &= cells - 1

    result = not attacking
    while result != attacking:
        cell = 0
        for other in range(CELLS):
            if ranks[other] > ranks[cell]:
                cell = other
        if ranks[cell] == 0:
            break
        if attacking:
            result = _wins(
                attacker | 1 << cell, defender, not attacking, moves - 1, memory, urgency
            )
        else:
            result = _wins(attacker, defender | 1 << cell, not attacking, moves, memory, urgency)
        # A cell is no better than this one if all its living lines pass through this one too.
        elsewhere = alive & ~_LINES_THROUGH[cell]
        for other in range(CELLS):
            if not _LINES_THROUGH[other] & elsewhere:
                ranks[other] = 0
    memory[slot] = key << 1 | result
    return result


@inline
def _wide(number: int) -> int:
    """Numba would compile the search again for each other type of integer."""
    return int(np.int64(number))


@inline
def _count(cells: int) -> int:
    return int(_BITS_IN[cells & 0x3FFF] + _BITS_IN[cells >> 14])


@inline
def _winning_cells(marks: int, free: int) -> int:
    found = 0
    for line in _LINES:
        gap = line & ~marks
        found |= 0 if gap & gap - 1 else gap
    return found & free
