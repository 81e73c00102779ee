"""`tictactoe audit`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import (
    AsJson,
    LevelOption,
    OptionalBoard,
    announce_backend,
    n_games,
    read_level,
    report,
    warm_up,
)
from bot.cli.curve import draw_curve
from bot.cli.log_choice import Games, LogFile, NetworkFile, chosen_source, chosen_variant
from bot.cli.outputs import check_output
from bot.errors import SetupError
from bot.settings import load_settings
from engine import SelfPlayLog
from engine.play import player
from engine.variants import DEFAULT_LEVEL


def audit(
    typed_level: LevelOption = DEFAULT_LEVEL,
    board: OptionalBoard = None,
    seed: Annotated[int, typer.Option(help="The seed that the level plays with.")] = 0,
    curve: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Plot strength against the size of the log instead."),
    ] = None,
    as_json: AsJson = False,
    file: LogFile = None,
    games: Games = None,
    network: NetworkFile = None,
) -> None:
    """Measure a level against a solver."""
    variant = chosen_variant(board, network)
    level = read_level(typed_level, variant)
    if curve and "classic" not in variant.levels:
        raise SetupError("The curve compares classic with master, so it is for 3×3 only.")
    if curve and (file or games is not None):
        raise SetupError("The curve plays logs of its own, so leave out --log and --games.")
    settings = load_settings()
    backend = announce_backend(settings)
    if curve:
        check_output(curve, settings)
        points = [point._asdict() for point in draw_curve(curve, backend)]
        report(as_json, {"file": str(curve), "points": points}, f"Wrote {curve}.")
        return
    source = chosen_source(settings, variant, level, file, games, seed, network)
    warm_up(settings, variant)
    found = variant.audit(player(source, level, seed, backend))
    if isinstance(source, SelfPlayLog):
        size, words = {"games": len(source)}, f"a {variant.name} log of {n_games(len(source))}"
    else:
        size = {"rounds": source.rounds}
        words = f"the {variant.name} network of round {source.rounds}"
        words += f" in {network}" if network else ""
    about = {"level": level, "seed": seed, "size": variant.id, **size, "exact": variant.solved}
    report(as_json, about | found.as_json(), f"{level}, seed {seed}, on {words}", *found.as_text())
