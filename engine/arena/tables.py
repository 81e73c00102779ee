"""Playing a match's games side by side, at one table for each core."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from copy import copy
from dataclasses import dataclass
from math import inf
from queue import SimpleQueue
from threading import Event

from engine.arena.fixtures import Fixture
from engine.arena.game import Foul, Game, Player, Seat, Timing, play
from engine.arena.outside import OutsideSeat, Program
from engine.arena.remote import Remote
from engine.errors import EngineError
from engine.position import Position, other

LOADING = 60.0
"""The seconds in which someone's file or function must load."""


@dataclass
class Table:
    """Two seats, which play one game after another."""

    start: Position
    first: Seat
    second: Seat

    def play(self, fixture: Fixture) -> Game:
        seats = {fixture.side: self.first, other(fixture.side): self.second}
        game = Game(self.start, fixture.side, fixture.number)
        return play(game, seats, fixture.seeds, fixture.opening)

    def close(self) -> None:
        with closing(self.first):
            self.second.close()


class RemoteTable:
    """Two trusted players share a process, which saves a message for each move."""

    def __init__(self, table: Table, stop: Event) -> None:
        self._remote = Remote(table, stop)

    def play(self, fixture: Fixture) -> Game:
        try:
            game: Game = self._remote.call("play", fixture)
        except Foul as foul:
            raise EngineError(f"The process of game {fixture.number} {foul.cause}.") from None
        return game

    def close(self) -> None:
        self._remote.close()


class RemoteSeat(Seat):
    """A player in a process of its own, so that whatever goes wrong there is its own doing."""

    def __init__(self, player: Player, limit: float, stop: Event) -> None:
        self._name, self._remote, self._has_loaded = player.name, Remote(player, stop), False
        self._loading, self._limit = (inf, inf) if player.trusted else (max(LOADING, limit), limit)

    def begin(self, seed: int) -> None:
        try:
            self._remote.call("begin", seed, limit=self._loading)
        except Foul as foul:
            if self._has_loaded:
                raise
            raise EngineError(f"Cannot load {self._name}: it {foul.cause}.") from None
        self._has_loaded = True

    def move(self, game: Game) -> tuple[int, Timing]:
        answer: tuple[int, Timing] = self._remote.call("move", game, limit=self._limit)
        return answer

    def close(self) -> None:
        self._remote.close()


def play_all(
    start: Position,
    players: Sequence[Player | Program],
    fixtures: Sequence[Fixture],
    cores: int,
    limit: float,
    report: Callable[[Game], object],
) -> None:
    """Report each game as it ends. However this ends, it leaves no process running."""
    stop, cores = Event(), min(cores, len(fixtures))
    trusted = [each for each in players if isinstance(each, Player) and each.trusted]

    def seat(player: Player | Program) -> Seat:
        if isinstance(player, Program):
            return OutsideSeat(player, limit, stop)
        return copy(player) if player.trusted and cores == 1 else RemoteSeat(player, limit, stop)

    def table() -> Table | RemoteTable:
        if cores > 1 and len(trusted) == len(players):
            return RemoteTable(Table(start, *map(copy, trusted)), stop)
        return Table(start, *map(seat, players))

    if cores == 1:
        with closing(table()) as only:
            for fixture in fixtures:
                report(only.play(fixture))
        return

    free: SimpleQueue[Table | RemoteTable] = SimpleQueue()

    def at_a_free_table(fixture: Fixture) -> Game:
        taken = free.get()
        try:
            return taken.play(fixture)
        finally:
            free.put(taken)

    with ExitStack() as stack:
        for _ in range(cores):
            free.put(stack.enter_context(closing(table())))
        pool = ThreadPoolExecutor(cores)  # Its threads only wait for the processes.
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.callback(stop.set)
        for done in as_completed([pool.submit(at_a_free_table, each) for each in fixtures]):
            report(done.result())
