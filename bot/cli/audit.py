"""`tictactoe audit`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import AsJson, Level, announce_backend, out, print_json, stored_log
from bot.cli.curve import draw_curve
from bot.settings import load_settings
from engine import audit as auditor
from engine.board import Mark
from engine.players import DEFAULT_LEVEL, check_level


def audit(
    level: Level = DEFAULT_LEVEL,
    seed: Annotated[int, typer.Option(help="The seed that the level plays with.")] = 0,
    curve: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Plot strength against the size of the log instead."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a level on the stored log, against an independent solver."""
    check_level(level, 3)
    settings = load_settings()
    backend = announce_backend(settings)
    if curve:
        points = draw_curve(curve, backend)
        if as_json:
            print_json({"file": str(curve), "points": [point._asdict() for point in points]})
        else:
            out.print(f"Wrote {curve}.")
        return
    log = asyncio.run(stored_log(settings, 3))
    found = auditor.audit(auditor.player(log, level, seed, backend))
    if as_json:
        print_json({"level": level, "seed": seed, "games": len(log)} | _as_json(found))
    else:
        out.print(f"{level}, seed {seed}, on a log of {len(log):,} games")
        _print(found)


def _as_json(found: auditor.Audit) -> dict[str, object]:
    def shares(sides: dict[Mark, auditor.Odds]) -> object:
        return {
            side: {name: float(share) for name, share in odds._asdict().items()}
            for side, odds in sides.items()
        }

    return {
        "positions": found.positions,
        "mistakes": found.mistakes,
        "delayed_wins": found.delayed_wins,
        "beaten_by": {
            side: line and [cell + 1 for cell in line] for side, line in found.beaten_by.items()
        },
        "against_random": shares(found.against_random),
        "against_perfect": shares(found.against_perfect),
    }


def _print(found: auditor.Audit) -> None:
    out.print(f"Gives up a win or a draw in {found.mistakes:,} of {found.positions:,} positions.")
    out.print(f"Puts off an immediate win in {found.delayed_wins:,}.")
    for side, line in found.beaten_by.items():
        moves = " ".join(f"{'XO'[ply % 2]}{cell + 1}" for ply, cell in enumerate(line or ()))
        wins, draws, losses = found.against_random[side]
        out.print(f"As {side}: " + (f"beaten by {moves}" if line else "no line beats it"))
        out.print(
            f"  against a random player: wins {float(wins):.2%} ({wins}), "
            f"draws {float(draws):.2%}, loses {float(losses):.2%}"
        )
        out.print(
            f"  against a perfect player: loses {float(found.against_perfect[side].losses):.2%}"
        )
