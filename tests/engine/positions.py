from functools import cache

from engine import Board


@cache
def legal_positions():
    found, frontier = [], {Board()}
    while frontier:
        found += sorted(frontier, key=str)
        frontier = {b.play(cell) for b in frontier if not b.is_over for cell in b.free}
    return found


def open_positions():
    return [board for board in legal_positions() if not board.is_over]
