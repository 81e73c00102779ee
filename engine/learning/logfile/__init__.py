"""3×3 logs as files: the article's CSV, with a row for each move, or a list of games."""

import gzip
import zlib
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

from engine.errors import EngineError
from engine.files import replacing
from engine.learning.logfile import move_lists
from engine.learning.logfile.forks import NO_FORK, fork_plies
from engine.learning.logfile.parsing import holds_a_board, numbered_rows
from engine.learning.logfile.replay import replay
from engine.learning.logfile.rows import CELLS, EMPTY, SIZE, rows_of
from engine.learning.logfile.text import numbered_lines, pieces_of
from engine.learning.selfplay import BATCH, MAX_GAMES, UNPLAYED, Moves

__all__ = ["SIZE", "read", "write"]

MAX_TITLE_ROWS = 20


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
        return _read(path, progress)
    except EngineError as error:
        raise EngineError(f"Cannot import {path}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise EngineError(f"Cannot import {path}: the gzip data is damaged or cut off.") from None


def _read(path: Path, progress: Callable[[int], None]) -> Moves:
    lines = numbered_lines(path)
    top = list(islice(lines, MAX_TITLE_ROWS + 1))
    boards = [i for i, (_, line) in enumerate(top) if holds_a_board(line)]
    games = [i for i, (_, line) in enumerate(top) if move_lists.is_meant_as_a_game(line)]
    # Counting first refuses a file that is over the limit in seconds. A pipe can be read only once.
    if games and not boards:
        _check_count(sum(1 for _ in numbered_lines(path)) - games[0] if path.is_file() else 0)
        moves = move_lists.read(chain(top[games[0] :], islice(lines, MAX_GAMES + 1)), progress)
        _check_count(len(moves))
        return moves
    _check_count(sum(piece.count(EMPTY.text) for piece in pieces_of(path)) if path.is_file() else 0)
    start = boards[0] if boards else MAX_TITLE_ROWS
    return replay(numbered_rows(chain(top[start:], lines)), progress)


def _check_count(games: int) -> None:
    if games > MAX_GAMES:
        raise EngineError(f"a log holds at most {MAX_GAMES:,} games. Import fewer.")
