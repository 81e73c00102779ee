"""Nine boards in one. No log or solver can cover it, so a self-taught network guides a search.

The modules with kernels are imported only when they are needed, because they bring in Numba.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.decision import Decision
from engine.dial import Level
from engine.evaluation.audit import Audit, Player
from engine.evaluation.review import Review
from engine.learning.network import Trainer
from engine.learning.taught import Plan, Round, TaughtNetwork
from engine.position import Mark
from engine.variant import PuzzleVariant, SelfTaughtVariant
from engine.variants.ultimate import audit, weights
from engine.variants.ultimate.board import ID, UltimateBoard
from engine.variants.ultimate.levels import DIAL, EFFORT, MOST_OPEN_CELLS


class Ultimate(SelfTaughtVariant[UltimateBoard], PuzzleVariant[UltimateBoard, TaughtNetwork]):
    """Three small boards in a row, where each move sends the other side to a board."""

    id = ID
    key = "ultimate"
    name = "Ultimate"
    in_a_row = 3
    levels = tuple(EFFORT)
    dial = DIAL
    solved = False
    compiled = True
    start = UltimateBoard()

    def parse(self, text: str) -> UltimateBoard:
        return UltimateBoard.parse(text)

    def warm(self) -> None:
        self.choose(self.start, self.shipped(), "easy", Trainer.seeded("auto", 0, self.start))
        self.outcomes(audit.endings(1)[0])

    def shipped(self) -> TaughtNetwork:
        return weights.shipped()

    def unpack(self, packed: bytes) -> TaughtNetwork:
        return weights.unpack(packed)

    def train(self, champion: TaughtNetwork | None, plan: Plan) -> Iterator[Round | int]:
        from engine.variants.ultimate import rounds

        return rounds.train(champion, plan)

    def match(self, one: TaughtNetwork, another: TaughtNetwork, games: int) -> float:
        from engine.variants.ultimate.games import match
        from engine.variants.ultimate.search import mind_of

        minds = mind_of(one.weights), mind_of(another.weights)
        return match(*minds, games // 2, np.random.default_rng(0))

    def choose(
        self, position: UltimateBoard, model: TaughtNetwork, level: Level, trainer: Trainer
    ) -> Decision:
        from engine.variants.ultimate import player

        return player.choose(position, model, DIAL.effort(level, trainer.rng), trainer.rng)

    def review(self, moves: Sequence[int]) -> Review:
        from engine.variants.ultimate import review

        return review.review(moves)

    def forced_winner(self, position: UltimateBoard) -> Mark | None:
        from engine.variants.ultimate import review

        return review.forced_winner(position)

    def chance(self, position: UltimateBoard) -> float:
        from engine.variants.ultimate import player

        return player.chance_for_x(position, self.shipped())

    def audit(self, player: Player[UltimateBoard]) -> Audit:
        return audit.audit(player)

    def is_solvable(self, position: UltimateBoard) -> bool:
        return position.open_cells <= MOST_OPEN_CELLS

    def outcomes(self, position: UltimateBoard) -> dict[int, int]:
        from engine.variants.ultimate import endgame

        return endgame.outcomes(position)
