"""The exact strength of a 3×3 player, found by walking every line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from engine import solver
from engine.board import Board, Mark
from engine.log import SelfPlayLog
from engine.network import Backend
from engine.players import choose_move

Player = Callable[[Board], int]
Opponent = Callable[[Board], Sequence[int]]
"""The moves among which an opponent picks with equal odds."""

SIDES: tuple[Mark, Mark] = ("X", "O")


class Odds(NamedTuple):
    wins: Fraction
    draws: Fraction
    losses: Fraction


@dataclass(frozen=True)
class Audit:
    positions: int
    mistakes: int
    """Positions in which its move gives up a win or a draw."""
    delayed_wins: int
    """Positions in which it could win at once and does not."""
    beaten_by: dict[Mark, tuple[int, ...] | None]
    """For each side that it plays, a shortest whole game that it loses."""
    against_random: dict[Mark, Odds]
    against_perfect: dict[Mark, Odds]


def player(log: SelfPlayLog, level: str, seed: int = 0, network: Backend = "auto") -> Player:
    return cache(lambda board: choose_move(board, log, level, seed, network=network).move)


def audit(move: Player) -> Audit:
    positions = solver.open_positions()
    return Audit(
        positions=len(positions),
        mistakes=sum(move(board) not in solver.best_moves(board) for board in positions),
        delayed_wins=sum(
            move(board) not in wins for board in positions if (wins := solver.immediate_wins(board))
        ),
        beaten_by={side: losing_line(move, side) for side in SIDES},
        against_random={side: odds(move, side, at_random) for side in SIDES},
        against_perfect={side: odds(move, side, solver.best_moves) for side in SIDES},
    )


def at_random(board: Board) -> Sequence[int]:
    return board.free


def odds(move: Player, side: Mark, opponent: Opponent) -> Odds:
    @cache
    def walk(board: Board) -> Odds:
        if board.is_over:
            won, drawn = board.winner == side, board.winner is None
            return Odds(Fraction(won), Fraction(drawn), Fraction(not won and not drawn))
        if board.turn == side:
            return walk(board.play(move(board)))
        lines = [walk(board.play(cell)) for cell in opponent(board)]
        return Odds(*(Fraction(sum(shares), len(lines)) for shares in zip(*lines, strict=True)))

    return walk(Board())


def losing_line(move: Player, side: Mark) -> tuple[int, ...] | None:
    frontier: dict[Board, tuple[int, ...]] = {Board(): ()}
    while frontier:
        frontier = {
            board.play(cell): (*line, cell)
            for board, line in frontier.items()
            if not board.is_over
            for cell in ([move(board)] if board.turn == side else board.free)
        }
        for board, line in frontier.items():
            if board.winner not in (None, side):
                return line
    return None
