"""`tictactoe audit`."""

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import AsJson, Level, Size, announce_backend, out, print_json, stored_log
from bot.cli.curve import draw_curve
from bot.errors import SetupError
from bot.settings import load_settings
from engine import audit as auditor
from engine.board import Mark
from engine.five.survey import Survey, survey
from engine.players import DEFAULT_LEVEL, check_level


def audit(
    level: Level = DEFAULT_LEVEL,
    size: Size = 3,
    seed: Annotated[int, typer.Option(help="The seed that the level plays with.")] = 0,
    curve: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Plot strength against the size of the log instead."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a level on the stored log, against an independent solver."""
    check_level(level, size)
    if curve and size != 3:
        raise SetupError("The curve compares classic with master, so it is for 3×3 only.")
    settings = load_settings()
    backend = announce_backend(settings)
    if curve:
        points = draw_curve(curve, backend)
        if as_json:
            print_json({"file": str(curve), "points": [point._asdict() for point in points]})
        else:
            out.print(f"Wrote {curve}.")
        return
    log = asyncio.run(stored_log(settings, size))
    move = auditor.player(log, level, seed, backend)
    found = auditor.audit(move) if size == 3 else survey(move)
    if as_json:
        lines = {side: line and [c + 1 for c in line] for side, line in found.beaten_by.items()}
        facts = asdict(found) if isinstance(found, Survey) else _as_json(found)
        about = {"level": level, "seed": seed, "size": size, "games": len(log), "exact": size == 3}
        print_json(about | facts | {"beaten_by": lines})
        return
    out.print(f"{level}, seed {seed}, on a {size}×{size} log of {len(log):,} games")
    if isinstance(found, Survey):
        _print_survey(found)
    else:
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
        "against_random": shares(found.against_random),
        "against_perfect": shares(found.against_perfect),
    }


def _print(found: auditor.Audit) -> None:
    out.print(f"Gives up a win or a draw in {found.mistakes:,} of {found.positions:,} positions.")
    out.print(f"Puts off an immediate win in {found.delayed_wins:,}.")
    for side, line in found.beaten_by.items():
        wins, draws, losses = found.against_random[side]
        out.print(f"As {side}: " + (f"beaten by {_moves(line)}" if line else "no line beats it"))
        out.print(
            f"  against a random player: wins {float(wins):.2%} ({wins}), "
            f"draws {float(draws):.2%}, loses {float(losses):.2%}"
        )
        out.print(
            f"  against a perfect player: loses {float(found.against_perfect[side].losses):.2%}"
        )


def _print_survey(found: Survey) -> None:
    out.print(f"5×5 is too large to walk, so these are estimates from {found.positions} positions.")
    names = {"wins": "immediate wins", "blocks": "single threats", "runs": "winning runs"}
    for kind, name in names.items():
        out.print(f"Misses {found.missed[kind]} of {found.chances[kind]} {name}.")
    for side, results in found.against_random.items():
        counts = ", ".join(f"{count} {result}" for result, count in results.items())
        line = found.beaten_by[side]
        beaten = f"; beaten by {_moves(line)}" if line else ""
        out.print(f"As {side} against a random player: {counts}{beaten}")


def _moves(line: tuple[int, ...]) -> str:
    return " ".join(f"{'XO'[ply % 2]}{cell + 1}" for ply, cell in enumerate(line))
