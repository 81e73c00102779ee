"""Plots of strength: against the size of the log, the games played and a network's rounds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from rich.progress import track

from bot.cli.common import aside
from bot.cli.outputs import check_can_write
from bot.extras import missing_extra
from engine import Board, SelfPlayLog
from engine.evaluation.audit import Opponent, Player, at_random, exact_odds
from engine.files import replacing
from engine.learning.network import Backend
from engine.play import player
from engine.position import SIDES
from engine.variants.three import solver

SIZES = (10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
LOGS = 5
PERCENT = "{x:.0%}"
COLOURS = {"classic": "#d9730d", "master": "#4752c4"}

Curves = Mapping[str, Sequence[float | None]]
"""For each label, a value after each game."""


class Point(NamedTuple):
    """One level's results on logs of one size."""

    level: str
    games: int
    wins_against_random: float
    losses_against_perfect: float


def check_can_plot(path: Path) -> None:
    """Find out before the work, not after it."""
    if find_spec("matplotlib") is None:
        raise missing_extra("Plotting", "plot")
    check_can_write(path)


def plot_rounds(path: Path, scores: dict[int, float], games: int) -> None:
    """`scores` has each champion's share of the points against the last one, by its round."""
    with _figure(path) as figure:
        axes = figure.subplots()
        axes.plot(list(scores), list(scores.values()), "o-", color=COLOURS["master"])
        axes.set(
            title=f"Each champion's score against the last one, over {games:,} quick games",
            xlabel="Rounds of its own games. Round 0 has seen only random ones",
            ylim=0,
        )
        axes.locator_params("x", integer=True)
        axes.yaxis.set_major_formatter(PERCENT)
        axes.grid(alpha=0.3)


def plot_learning(path: Path, shares: Curves, errors: Curves, title: str) -> None:
    with _figure(path) as figure:
        figure.suptitle(title, fontsize=10)
        strength, fit = figure.subplots(1, 2)
        for axes, curves, first_colour in ((strength, shares, 0), (fit, errors, len(shares))):
            for colour, (label, values) in enumerate(curves.items(), first_colour):
                games = range(1, len(values) + 1)
                axes.step(games, values, ".-", where="post", label=label, color=f"C{colour}")
            axes.set(xlabel="Games played")
            axes.locator_params("x", integer=True)
            axes.legend()
        strength.set(title="Exact strength, over both sides", ylim=(0, 1.02))
        strength.yaxis.set_major_formatter(PERCENT)
        fit.set(title="Mean squared error of its scores", ylim=(0, 1.4 * fit.get_ylim()[1]))


def draw_curve(path: Path, backend: Backend) -> list[Point]:
    check_can_plot(path)
    with _figure(path) as figure:
        sizes = track(SIZES, "Auditing", console=aside)
        points = [point for games in sizes for point in _measure(games, backend)]
        figure.suptitle(f"Exact results over both sides, mean of {LOGS} logs of each size", size=10)
        measures = ("wins_against_random", "losses_against_perfect")
        titles = ("Wins against a random player", "Losses against a perfect player")
        for axes, measure, title in zip(figure.subplots(1, 2), measures, titles, strict=True):
            for level, colour in COLOURS.items():
                shares = [getattr(point, measure) for point in points if point.level == level]
                axes.plot(SIZES, shares, "o-", color=colour, label=level)
            axes.set(title=title, xscale="log", xlabel="Random games in the log")
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.yaxis.set_major_formatter(PERCENT)
            axes.grid(alpha=0.3)
            axes.legend()
    return points


@contextmanager
def _figure(path: Path) -> Iterator[Any]:
    from matplotlib.figure import Figure  # It comes with an extra.

    with replacing(path) as scratch:
        yield (figure := Figure(figsize=(10, 3.8), dpi=110, layout="constrained"))
        figure.savefig(scratch, format="png")


def _measure(games: int, backend: Backend) -> list[Point]:
    logs = [SelfPlayLog.generate(games, seed) for seed in range(LOGS)]
    points = []
    for level in COLOURS:
        players = [player(log, level, seed, backend) for seed, log in enumerate(logs)]
        wins = _mean(players, at_random, "wins")
        points.append(Point(level, games, wins, _mean(players, solver.best_moves, "losses")))
    return points


def _mean(players: Sequence[Player[Board]], opponent: Opponent[Board], result: str) -> float:
    odds = (exact_odds(Board(), move, side, opponent) for move in players for side in SIDES)
    return fmean(getattr(each, result) for each in odds)
