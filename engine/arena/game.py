"""One game between two seats, and the referee that runs it."""

import reprlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from engine.position import SIDES, Mark, Position, other


class Foul(Exception):
    """What costs a player the game. `cause` is a phrase that follows the player's name."""

    def __init__(self, kind: Literal["crash", "timeout", "illegal"], cause: str) -> None:
        super().__init__(kind, cause)
        self.kind, self.cause = kind, cause


class Forfeit(NamedTuple):
    """Who lost a game by a foul, and how."""

    side: Mark
    kind: str
    cause: str


class Timing(NamedTuple):
    """The seconds that one move took, by the clock, and of CPU if that is known."""

    seconds: float
    cpu: float | None


@dataclass
class Game:
    """A game, under way or over. `side` is that of the match's first player."""

    position: Position
    side: Mark = "X"
    number: int = 1
    moves: list[int] = field(default_factory=list)
    timings: dict[Mark, list[Timing]] = field(
        default_factory=lambda: {"X": [], "O": []}, compare=False, repr=False
    )
    forfeit: Forfeit | None = None

    @property
    def winner(self) -> Mark | None:
        return other(self.forfeit.side) if self.forfeit else self.position.winner

    @property
    def points(self) -> float:
        """The first player's: 1, 0.5 or 0."""
        return {self.side: 1, None: 0.5}.get(self.winner, 0)

    def fault(self, names: tuple[str, str]) -> str:
        """One line that says who forfeited it, and how."""
        assert self.forfeit
        name = " ".join(names[self.forfeit.side != self.side].split())
        return f"Game {self.number}: {name}, as {self.forfeit.side}, {self.forfeit.cause}."


class Seat:
    """A player as the referee sees it, wherever it runs. It plays one game at a time."""

    def begin(self, seed: int) -> None:
        """Get ready for a new game, off the clock."""

    def follow(self, game: Game, cell: int) -> None:
        """Hear that the opening makes this move for it."""

    def move(self, game: Game) -> tuple[int, Timing]:
        raise NotImplementedError

    def close(self) -> None:
        """End any process that it has started."""


Chooser = Callable[[Game], object]


@dataclass
class Player(Seat):
    """Python code that plays in the process that calls it. `make` is given each game's seed."""

    name: str
    make: Callable[[int], Chooser]
    trusted: bool = True
    """If not, a match gives it a process of its own, and a time limit."""

    def begin(self, seed: int) -> None:
        self._choose = self.make(seed)

    def move(self, game: Game) -> tuple[int, Timing]:
        start, cpu = time.perf_counter(), time.process_time()
        cell = self._choose(game)
        timing = Timing(time.perf_counter() - start, time.process_time() - cpu)
        if isinstance(cell, bool) or not isinstance(cell, int | np.integer):
            raise Foul("illegal", f"returned {reprlib.repr(cell)}, which is not a cell's number")
        if cell not in (legal := game.position.legal_moves):
            allowed = f"the legal moves, counted from 0, were {reprlib.repr(legal)}"
            raise Foul("illegal", f"made the illegal move {cell}: {allowed}")
        return int(cell), timing


def play(
    game: Game,
    seats: Mapping[Mark, Seat],
    seeds: tuple[int, int] = (0, 0),
    opening: tuple[int, ...] = (),
) -> Game:
    """Play `game` to its end. The seeds are X's and O's."""
    try:
        for side, seed in zip(SIDES, seeds, strict=True):
            seats[side].begin(seed)
        while not game.position.is_over:
            side = game.position.turn
            if len(game.moves) < len(opening):
                seats[side].follow(game, cell := opening[len(game.moves)])
            else:
                cell, timing = seats[side].move(game)
                game.timings[side].append(timing)
            game.moves.append(cell)
            game.position = game.position.play(cell)
    except Foul as foul:
        game.forfeit = Forfeit(side, foul.kind, foul.cause)
    return game
