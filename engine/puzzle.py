"""The puzzle of each day: a position from a random game, in which just one move wins."""

from collections.abc import Iterator
from datetime import date
from random import Random
from typing import NamedTuple

from engine.position import Position, other
from engine.variants import BY_KEY, WITH_PUZZLES, AnyPuzzleVariant

WEEK = (
    ("5x5", 2),
    ("ultimate", 2),
    ("5x5", 3),
    ("ultimate", 3),
    ("ultimate", 4),
    ("5x5", 5),
    ("5x5", 6),
)
"""From Monday on: the board, and the number of moves in which to win."""
FEWEST_CHOICES = 6
"""With fewer first moves than this, guessing would do too well."""


class Puzzle(NamedTuple):
    """After `moves`, the side to move wins in `length` moves of its own, and only by `answer`."""

    variant_id: int
    moves: bytes
    length: int
    answer: int

    @property
    def variant(self) -> AnyPuzzleVariant:
        return WITH_PUZZLES[self.variant_id]


class Verdict(NamedTuple):
    """What a move that still forces a win leads to."""

    reply: int | None
    """This is the defence that holds out longest, or None if the move has won."""
    moves_left: int


def variant_for(day: date) -> AnyPuzzleVariant:
    return WITH_PUZZLES[BY_KEY[WEEK[day.weekday()][0]].id]


def puzzle_for(day: date) -> Puzzle:
    """The date alone decides it."""
    variant, (_, length), rng = variant_for(day), WEEK[day.weekday()], Random(day.toordinal())
    while True:
        for moves, position in _random_ending(variant, rng):
            if _is_worth_solving(position):
                wins = [each for each in variant.outcomes(position).items() if each[1] > 0]
                if len(wins) == 1 and wins[0][1] == 2 * length - 1:
                    return Puzzle(variant.id, moves, length, answer=wins[0][0])


def judge(position: Position, cell: int) -> Verdict | None:
    """None if the move lets the win go. Any move that keeps it is right, even a slow one."""
    after = position.play(cell)
    if after.is_over:
        return Verdict(None, 0) if after.winner else None
    replies = WITH_PUZZLES[position.variant_id].outcomes(after)
    if max(replies.values()) >= 0:
        return None
    longest = min(replies, key=replies.__getitem__)
    return Verdict(longest, -replies[longest] // 2)


def _random_ending(variant: AnyPuzzleVariant, rng: Random) -> Iterator[tuple[bytes, Position]]:
    """The solvable positions of one random game, until a side has a win in hand."""
    moves, position = b"", variant.start
    while not position.is_over:
        choices = position.legal_moves
        if variant.is_solvable(position):
            if position.threats(position.turn):
                return
            yield moves, position
            choices = position.threats(other(position.turn)) or choices
        cell = rng.choice(choices)
        moves, position = moves + bytes([cell]), position.play(cell)


def _is_worth_solving(position: Position) -> bool:
    must_block = position.threats(other(position.turn))
    return len(position.legal_moves) >= FEWEST_CHOICES and not must_block
