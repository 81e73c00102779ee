"""The audit of a game that is too large to walk: a fixed sample, and games against chance."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from random import Random

from engine.evaluation.audit import Line, Odds, P, Player, line_as_text, lines_as_json
from engine.position import SIDES, Mark, Position, other

CHANCES = {
    "wins": "immediate wins",
    "blocks": "single threats",
    "runs": "forced wins",
    "draws": "draws to hold",
}


@dataclass(frozen=True)
class SampledAudit:
    """How one player does in a sample of positions, and in games against a random player."""

    scope: str
    positions: int
    chances: dict[str, int]
    """This counts the positions of each kind in `CHANCES`."""
    missed: dict[str, int]
    against_random: dict[Mark, dict[str, int]]
    beaten_by: dict[Mark, Line | None]
    """For each side, this is a game that it lost, if it lost one."""
    start: Position

    def as_json(self) -> dict[str, object]:
        found = {name: value for name, value in asdict(self).items() if name != "start"}
        return found | {"beaten_by": lines_as_json(self.beaten_by)}

    def as_text(self) -> Iterator[str]:
        yield self.scope
        for kind, name in CHANCES.items():
            if kind in self.chances:
                yield f"Misses {self.missed[kind]} of {self.chances[kind]} {name}."
        for side, results in self.against_random.items():
            counts = ", ".join(f"{count} {result}" for result, count in results.items())
            line = self.beaten_by[side]
            beaten = f"; beaten by {line_as_text(self.start, line)}" if line else ""
            yield f"As {side} against a random player: {counts}{beaten}"


def sampled_audit(
    player: Player[P],
    start: P,
    sample: Sequence[P],
    move_values: Callable[[P], Mapping[int, int]],
    games: int,
    scope: str,
) -> SampledAudit:
    """A move's value is above 0 if it wins, and below 0 if it loses. `games` is for each side."""
    chances, missed = Counter[str](), Counter[str]()
    for board in sample:
        kind, right = _right_moves(board, move_values(board))
        if 0 < len(right) < len(board.legal_moves):
            chances[kind] += 1
            missed[kind] += player(board) not in right
    played = {
        side: [_against_random(player, start, side, seed) for seed in range(games)]
        for side in SIDES
    }
    return SampledAudit(
        scope=scope,
        positions=len(sample),
        chances=dict(chances),
        missed=dict(missed),
        against_random={
            side: {r: sum(r == result for result, _ in played[side]) for r in Odds._fields}
            for side in SIDES
        },
        beaten_by={
            side: next((line for result, line in played[side] if result == "losses"), None)
            for side in SIDES
        },
        start=start,
    )


def _right_moves(board: Position, values: Mapping[int, int]) -> tuple[str, Sequence[int]]:
    if wins := board.threats(board.turn):
        return "wins", wins
    if len(threats := board.threats(other(board.turn))) == 1:
        return "blocks", threats
    if forcing := [cell for cell, value in values.items() if value > 0]:
        return "runs", forcing
    return "draws", [cell for cell, value in values.items() if value == 0]


def _against_random(player: Player[P], board: P, side: Mark, seed: int) -> tuple[str, Line]:
    rng, line = Random(seed), list[int]()
    while not board.is_over:
        line.append(player(board) if board.turn == side else rng.choice(board.legal_moves))
        board = board.play(line[-1])
    return {side: "wins", None: "draws"}.get(board.winner, "losses"), tuple(line)
