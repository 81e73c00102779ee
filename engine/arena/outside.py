"""An outside program as a player. It is started for each game, and speaks the contest protocol."""

import shlex
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Event
from typing import IO, NamedTuple

import psutil

from engine.arena import protocol
from engine.arena.child import Child
from engine.arena.game import Foul, Game, Seat, Timing
from engine.errors import EngineError

PREFIX = "cmd:"
START_UP = 1.0
"""The first answer may take this many seconds more, as in the contest."""
LONGEST_LINE = 1 << 16


class Program(NamedTuple):
    """`name` is "cmd:" and a command, in which `{seed}` stands for each game's seed."""

    name: str

    def command(self, seed: int) -> Sequence[str] | str:
        line = self.name.removeprefix(PREFIX).replace("{seed}", str(seed))
        if not line.strip():
            raise EngineError('Put a command after cmd:, as in "cmd:python my_engine.py".')
        try:
            return line if sys.platform == "win32" else shlex.split(line)
        except ValueError as error:
            raise EngineError(f"Cannot read {self.name}: {error}. Check its quotes.") from None


class OutsideSeat(Seat):
    """One program's place in a match."""

    def __init__(self, program: Program, limit: float, stop: Event) -> None:
        self._program, self._limit, self._stop = program, limit, stop
        self._child: Child[str] | None = None
        self._family: list[psutil.Process] | None = None

    def begin(self, seed: int) -> None:
        self.close()
        try:
            self._child = Child(self._program.command(seed), _read, self._stop, quiet=True)
        except OSError as error:
            raise EngineError(
                f"Cannot start {self._program.name}: {error.strerror}. "
                'Name a program and its arguments, as in "cmd:python my_engine.py".'
            ) from None
        self._family = None

    def follow(self, game: Game, cell: int) -> None:
        """The protocol cannot set up a position, so the opening's move is the only one offered."""
        if protocol.cell_in(self._ask(game, [cell]), game.position) != cell:
            raise EngineError(
                f"{self._program.name} ignores the list of legal moves, so an opening cannot be "
                "forced on it. Play without openings."
            )

    def move(self, game: Game) -> tuple[int, Timing]:
        board, start, before = game.position, time.perf_counter(), self._cpu()
        answer = self._ask(game, board.legal_moves)
        seconds, after = time.perf_counter() - start, self._cpu()
        if (cell := protocol.cell_in(answer, board)) is None:
            wanted = f"ROW COLUMN, each from 0 to {board.size - 1}"
            raise Foul("illegal", f"answered {answer[:60]!r}, which is not {wanted}")
        if cell not in board.legal_moves:
            raise Foul("illegal", f"made the illegal move {protocol.written(board, cell)}")
        return cell, Timing(seconds, None if before is None or after is None else after - before)

    def close(self) -> None:
        if self._child:
            self._child.kill()

    def _ask(self, game: Game, offered: Sequence[int]) -> str:
        assert self._child
        turn = protocol.turn(game.position, game.moves[-1] if game.moves else None, offered)
        answer = self._child.ask(turn.encode(), self._limit + START_UP * (self._family is None))
        if self._family is None:
            self._family = self._child.family()
        return answer

    def _cpu(self) -> float | None:
        """It is unknown until the first answer, which keeps the start-up out of the figure."""
        with suppress(psutil.Error):
            if self._family:
                return float(sum(sum(member.cpu_times()[:4]) for member in self._family))
        return None


def _read(output: IO[bytes]) -> str | None:
    while line := output.readline(LONGEST_LINE):
        if text := line.decode("utf-8-sig", errors="replace").strip():
            return text
    return None
