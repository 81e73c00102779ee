"""`tictactoe match`."""

import secrets
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.ai.compiler import use_writable_cache
from bot.ai.moves import backend_for
from bot.cli.common import AsJson, OptionalBoard, aside, new_progress, report
from bot.cli.outputs import check_can_write, check_output
from bot.errors import SetupError
from bot.settings import load_settings

if TYPE_CHECKING:
    from engine.arena.game import Game

INTERRUPTED = 130
PLAYERS = "A level, a rating, random, FILE.py with move(position), FILE.npz or cmd:COMMAND."


def match(
    a: Annotated[str, typer.Argument(metavar="A", help=PLAYERS)],
    b: Annotated[str, typer.Argument(metavar="B", help="Its opponent: any of the same.")],
    board: OptionalBoard = None,
    games: Annotated[int, typer.Option(help="How many. Sides alternate.")] = 100,
    seed: Annotated[int | None, typer.Option(help="Repeats the same games.")] = None,
    opening: Annotated[
        int,
        typer.Option(metavar="N", help="Start each pair of games from the same N random moves."),
    ] = 0,
    move_time: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="A FILE.py or cmd: loses if a move takes longer."),
    ] = 10,
    cores: Annotated[
        int | None, typer.Option(help="The games to play at once.", show_default="all")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the games, one to a line.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play A against B, and report A's score.

    The board is 3x3, or ultimate if a player is a FILE.npz or a cmd:.
    """
    # The bot starts from this package too, and needs none of these.
    from bot.cli.match_report import facts, words
    from engine.arena import matches
    from engine.arena.result import Result

    settings = load_settings()
    if save:
        check_output(save, settings)
        check_can_write(save)
        if save.suffix.lower() in (".py", ".npz"):
            raise SetupError(f"{save} is named like a player. Save the games as, say, games.txt.")
    use_writable_cache(settings.data_dir)
    key = matches.variant_for(board, a, b).key
    seed = secrets.randbits(32) if seed is None else seed
    played: list[Game] = []

    def hear(game: "Game") -> None:
        if game.forfeit and not any(earlier.forfeit for earlier in played):
            aside.print(game.fault((a, b)))  # At once, since the rest may well go the same way.
        played.append(game)
        advance(len(played))

    try:
        with _stopping_as_on_ctrl_c(), _progress(games) as advance:
            result = matches.match(
                a,
                b,
                key,
                games,
                seed,
                opening=opening,
                move_time=move_time,
                cores=cores,
                network=backend_for(settings),
                progress=hear,
            )
    except KeyboardInterrupt:
        aside.print(f"Stopped after {len(played):,} of {games:,} games.")
        if not played:
            sys.exit(INTERRUPTED)
        result = Result((a, b), key, seed, opening, tuple(sorted(played, key=lambda g: g.number)))
    report(as_json, facts(result), *words(result))
    if save:
        result.save(save)
        aside.print(f"The games are in {save}.")
    if len(played) < games:
        sys.exit(INTERRUPTED)


@contextmanager
def _progress(games: int) -> Iterator[Callable[[int], None]]:
    """A bar that leaves no trace. A file or a pipe gets a line for each tenth instead."""

    def line(played: int) -> None:
        if 10 * played // games > 10 * (played - 1) // games:
            aside.print(f"Played {played:,} of {games:,}.")

    if not aside.is_terminal:
        yield line
        return
    bar = new_progress("Playing")
    bar.live.transient = True
    with bar:
        task = bar.add_task("", total=games)
        yield lambda played: bar.update(task, completed=played)


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    """Otherwise `kill`, or a closed terminal, would leave an outside engine running."""
    with ExitStack() as undo:
        for stop in signal.Signals:
            if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
                signal.signal(stop, signal.default_int_handler)
                undo.callback(signal.signal, stop, signal.SIG_DFL)
        yield
