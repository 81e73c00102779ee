"""`tictactoe train` and `tictactoe log`."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import AsJson, aside, out, print_json, progress_bar, stored_log, unix_time
from bot.services import Services
from bot.settings import Settings, load_settings
from bot.training import Report
from engine import SelfPlayLog
from engine.selfplay import MAX_GAMES

File = Annotated[Path, typer.Argument(metavar="FILE", help="The article's CSV, plain or .gz.")]


def train(
    games: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_GAMES, help="How many.", show_default="TTT_SELF_PLAY_GAMES"),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Repeats the same games.")] = None,
    as_json: AsJson = False,
) -> None:
    """Replace the log with new random games. A running bot picks it up."""
    settings = load_settings()
    count = games or settings.self_play_games

    def generate() -> SelfPlayLog:
        with progress_bar(count) as advance:
            return SelfPlayLog.generate(count, seed, progress=advance)

    _replace(settings, generate, as_json)


def import_log(file: File, as_json: AsJson = False) -> None:
    """Replace the 3×3 log with the games in FILE."""
    _replace(load_settings(), lambda: SelfPlayLog.from_csv(file), as_json)


def export_log(file: File, as_json: AsJson = False) -> None:
    """Write the 3×3 log to FILE."""
    log = asyncio.run(stored_log(load_settings(), 3))
    log.to_csv(file)
    if as_json:
        print_json({"file": str(file), "games": len(log)})
    else:
        aside.print(f"Wrote {len(log):,} games to {file}.")


def _replace(settings: Settings, build: Callable[[], SelfPlayLog], as_json: bool) -> None:
    # The log is built outside the event loop, where Ctrl+C stops it at once.
    with asyncio.Runner() as runner:
        services = Services(settings, unix_time)
        try:
            runner.run(services.store.open())
            with services.training.reserve():
                report = runner.run(services.training.adopt(build()))
        finally:
            runner.run(services.close())
    _print(report, as_json)


def _print(report: Report, as_json: bool) -> None:
    if as_json:
        print_json({"size": report.size, "games": report.games, **report.results._asdict()})
        return
    x_wins, o_wins, draws = (f"{n:,} ({n / report.games:.1%})" for n in report.results)
    out.print(f"{report.games:,} games: X won {x_wins}, O won {o_wins}, drawn {draws}.")
    out.print("The new log is live.")
