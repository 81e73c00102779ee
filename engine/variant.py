"""What every variant of the game offers. `engine.variants` has the variants themselves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from engine.decision import Decision
from engine.evaluation.audit import Audit, Player
from engine.evaluation.grade import Grade, Standard
from engine.evaluation.review import Mistake
from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend, Trainer
from engine.position import Mark, Position

P = TypeVar("P", bound=Position)
Model = TypeVar("Model")

APPRENTICE = "apprentice"
"""This level plays from a log of its own games, and never from the shared one."""


class Variant(ABC, Generic[P, Model]):
    """One form of the game: its rules, its AI, and the means to judge that AI.

    Code outside a variant's folder calls these members, and never asks which variant it has.
    """

    id: int
    """What the database and posted buttons know it by. It never changes."""
    key: str
    """What people type for it, such as "3x3"."""
    name: str
    """What people read, such as "3×3"."""
    in_a_row: int
    levels: tuple[str, ...]
    quick_levels: tuple[str, ...] = ()
    """The levels that choose a move in about a millisecond."""
    solved: bool
    """Whether its audits and reviews are exact. If not, they are estimates."""
    standard: Standard
    """A log that meets this may always replace the one in use."""
    start: P

    @abstractmethod
    def learn(self, log: SelfPlayLog) -> Model:
        """Boil a log down to what the AI needs. The result is immutable, for threads to share."""

    def learner(self, level: str) -> Callable[[SelfPlayLog], object]:
        """What makes a level's model. It is `learn`, unless the level learns in its own way."""
        return self.learn

    @abstractmethod
    def choose(self, position: P, model: Model, level: str, trainer: Trainer) -> Decision:
        """Choose a move in an unfinished position. Only the trainer's generator adds chance."""

    @abstractmethod
    def review(self, moves: Sequence[int]) -> list[Mistake]:
        """Every move of a game that made the outlook worse for the mover."""

    @abstractmethod
    def forced_winner(self, position: P) -> Mark | None:
        """The side that is proved to win an unfinished position, whatever the other plays."""

    @abstractmethod
    def audit(self, player: Player[P]) -> Audit:
        """Measure a player against a solver that it never uses."""

    @abstractmethod
    def grade(self, model: Model, backend: Backend) -> Grade:
        """Measure what a log is worth to `master`."""
