"""The article's CSV, in and out: a row for each move of each 3×3 game."""

import gzip
import zlib
from collections.abc import Callable
from pathlib import Path

from engine.errors import EngineError
from engine.files import replacing
from engine.learning.logfile.forks import NO_FORK, fork_plies
from engine.learning.logfile.parsing import numbered_rows
from engine.learning.logfile.replay import replay
from engine.learning.logfile.rows import CELLS, SIZE, rows_of
from engine.learning.selfplay import BATCH, UNPLAYED, Moves

__all__ = ["SIZE", "read", "write"]


def write(path: Path, games: Moves) -> None:
    if games.shape[1] != CELLS:
        raise EngineError("The article's CSV holds 3×3 games only.")
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with replacing(path) as scratch, opener(scratch, "wt", encoding="ascii", newline="") as file:
        for start in range(0, len(games), BATCH):
            batch = games[start : start + BATCH]
            for moves, fork_ply in zip(batch.tolist(), fork_plies(batch).tolist(), strict=True):
                fork = "" if fork_ply == NO_FORK else fork_ply
                file.writelines(
                    f'{r.move},"{r.board}",{r.priority},{r.ply},{r.player},{fork},{r.length}\n'
                    for r in rows_of([move for move in moves if move != UNPLAYED], fork_ply)
                )


def read(path: Path, progress: Callable[[int], None]) -> Moves:
    try:
        return replay(numbered_rows(path), progress)
    except EngineError as error:
        raise EngineError(f"Cannot import {path}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise EngineError(f"Cannot import {path}: the gzip data is damaged or cut off.") from None
