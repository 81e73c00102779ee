"""The exact strength of a 3×3 player, found by walking every line."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.board import Board
from engine.evaluation.audit import (
    Line,
    Odds,
    Player,
    at_random,
    exact_odds,
    line_as_text,
    lines_as_json,
)
from engine.position import SIDES, Mark
from engine.variants.three import solver


@dataclass(frozen=True)
class ExactAudit:
    """How one player does in every position, and against every line of play."""

    positions: int
    mistakes: int
    """This counts the positions in which its move gives up a win or a draw."""
    delayed_wins: int
    """This counts those in which it could win at once and does not."""
    beaten_by: dict[Mark, Line | None]
    """For each side that it plays, this is a shortest game that it loses."""
    against_random: dict[Mark, Odds]
    against_perfect: dict[Mark, Odds]

    def as_json(self) -> dict[str, object]:
        return {
            "positions": self.positions,
            "mistakes": self.mistakes,
            "delayed_wins": self.delayed_wins,
            "against_random": _shares(self.against_random),
            "against_perfect": _shares(self.against_perfect),
            "beaten_by": lines_as_json(self.beaten_by),
        }

    def as_text(self) -> Iterator[str]:
        yield f"Gives up a win or a draw in {self.mistakes:,} of {self.positions:,} positions."
        yield f"Puts off an immediate win in {self.delayed_wins:,}."
        for side, line in self.beaten_by.items():
            wins, draws, losses = self.against_random[side]
            yield f"As {side}: " + (
                f"beaten by {line_as_text(Board(), line)}" if line else "no line beats it"
            )
            yield (
                f"  against a random player: wins {float(wins):.2%} ({wins}), "
                f"draws {float(draws):.2%}, loses {float(losses):.2%}"
            )
            lost = float(self.against_perfect[side].losses)
            yield f"  against a perfect player: loses {lost:.2%}"


def audit(player: Player[Board]) -> ExactAudit:
    positions, start = solver.open_positions(), Board()
    return ExactAudit(
        positions=len(positions),
        mistakes=sum(player(board) not in solver.best_moves(board) for board in positions),
        delayed_wins=sum(
            player(board) not in wins
            for board in positions
            if (wins := solver.immediate_wins(board))
        ),
        beaten_by={side: _losing_line(player, side) for side in SIDES},
        against_random={side: exact_odds(start, player, side, at_random) for side in SIDES},
        against_perfect={
            side: exact_odds(start, player, side, solver.best_moves) for side in SIDES
        },
    )


def _losing_line(player: Player[Board], side: Mark) -> Line | None:
    frontier: dict[Board, Line] = {Board(): ()}
    while frontier:
        frontier = {
            board.play(cell): (*line, cell)
            for board, line in frontier.items()
            if not board.is_over
            for cell in ([player(board)] if board.turn == side else board.legal_moves)
        }
        for board, line in frontier.items():
            if board.winner not in (None, side):
                return line
    return None


def _shares(sides: dict[Mark, Odds]) -> dict[Mark, dict[str, float]]:
    return {
        side: {result: float(share) for result, share in odds._asdict().items()}
        for side, odds in sides.items()
    }
