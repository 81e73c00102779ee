"""An audit measures a player. Each variant has its own, made of these parts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

from engine.position import Mark, Position

P = TypeVar("P", bound=Position)

Player = Callable[[P], int]
Opponent = Callable[[P], Sequence[int]]
"""An opponent gives the moves among which it picks with equal odds."""
Line = tuple[int, ...]
"""A line is the moves of one game, from its start."""


class Audit(Protocol):
    """What an audit found. Cells count from 1 in both of its forms."""

    def as_json(self) -> dict[str, object]:
        """The findings for a program."""

    def as_text(self) -> Iterator[str]:
        """The findings for a person, a line at a time."""


class Odds(NamedTuple):
    """The chance of each result, for the player that is audited."""

    wins: Fraction
    draws: Fraction
    losses: Fraction


def at_random(position: Position) -> Sequence[int]:
    return position.legal_moves


def exact_odds(start: P, player: Player[P], side: Mark, opponent: Opponent[P]) -> Odds:
    """Walk every game that the two could play, which only a small board allows."""

    @cache
    def walk(position: P) -> Odds:
        if position.is_over:
            won, drawn = position.winner == side, position.winner is None
            return Odds(Fraction(won), Fraction(drawn), Fraction(not won and not drawn))
        if position.turn == side:
            return walk(position.play(player(position)))
        lines = [walk(position.play(cell)) for cell in opponent(position)]
        return Odds(*(Fraction(sum(shares), len(lines)) for shares in zip(*lines, strict=True)))

    return walk(start)


def line_as_text(start: Position, line: Line) -> str:
    return " ".join(f"{'XO'[ply % 2]}{start.name_of(cell)}" for ply, cell in enumerate(line))


def lines_as_json(lines: Mapping[Mark, Line | None]) -> dict[Mark, list[int] | None]:
    return {side: [cell + 1 for cell in line] if line else None for side, line in lines.items()}
