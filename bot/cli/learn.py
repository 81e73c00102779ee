"""`tictactoe learn`: an apprentice learns in the terminal. No database is opened."""

import random
import secrets
from collections.abc import Callable
from contextlib import suppress
from itertools import count, cycle
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from bot.cli.common import AsJson, announce_backend, n_games, out, print_json
from bot.cli.curve import check_can_plot, plot_learning
from bot.cli.drawing import draw_board, explain
from bot.cli.outputs import check_output
from bot.cli.terminal import ask_for_move
from bot.errors import SetupError
from bot.settings import Settings, load_settings
from engine import Board, SelfPlayLog, choose_move
from engine.learning.network import Backend
from engine.position import SIDES, Mark
from engine.variant import APPRENTICE
from engine.variants import DEFAULT_VARIANT
from engine.variants.three import solver
from engine.variants.three.apprentice.lessons import Lesson, study
from engine.variants.three.apprentice.model import Knowledge
from engine.variants.three.apprentice.player import draw_move
from engine.variants.three.apprentice.strength import errors, of_scores

YOU, PERFECT, RANDOM = "you", "perfect", "random"
OPPONENTS = (YOU, PERFECT, RANDOM, *(name for name in DEFAULT_VARIANT.levels if name != APPRENTICE))
USUAL_GAMES, MOST_GAMES = 100, 100_000
HEADING = "Game  Result  Error  Unseen  Beats random  Draws perfect  Lesson"
LEGEND = """\
Error: how far its scores are from what its own games taught it.
Unseen: how far they are from perfect play, in positions that it has never met."""


class Round(NamedTuple):
    """One game, and the apprentice after it. The errors are mean squares."""

    game: int
    result: str
    error: float
    """This is the training error, on its own samples. The next two are against perfect play."""
    seen_error: float | None
    unseen_error: float | None
    beats_random: float
    holds_perfect: float
    unbeatable: bool
    lesson: str


def learn(
    against: Annotated[
        str, typer.Option("--against", "--level", help=f"One of {', '.join(OPPONENTS)}.")
    ] = PERFECT,
    games: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_GAMES, show_default=f"{USUAL_GAMES}, or until you quit"),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Repeats the same games.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Save its curve.")] = None,
    no_network: Annotated[
        bool, typer.Option("--no-network", help="For comparison, learn with a table alone.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Watch an apprentice learn 3×3 from nothing. The bot's own data is not touched."""
    if against not in OPPONENTS:
        raise SetupError(f"It cannot learn against {against!r}: use {', '.join(OPPONENTS)}.")
    if against == YOU and as_json:
        raise SetupError("A game against you is drawn in the terminal, so leave out --json.")
    settings = load_settings()
    if plot:
        check_output(plot, settings)
        check_can_plot(plot)
    rng = random.Random(secrets.randbits(32) if seed is None else seed)
    lab = _Lab(settings, against, rng, with_network=not no_network)
    numbers = count(1) if against == YOU and not games else range(1, (games or USUAL_GAMES) + 1)
    rounds: list[Round] = []
    if not as_json:
        out.print(LEGEND, style="dim")
    with suppress(typer.Exit, KeyboardInterrupt):  # Quitting still gives the summary and the plot.
        for number, side in zip(numbers, cycle(reversed(SIDES))):
            rounds.append(lab.play(number, side))
            if not as_json:
                _show(rounds[-1], heading=number == 1 or against == YOU)
    if plot and rounds:
        _plot(plot, rounds, against, with_network=not no_network)
    if as_json:
        played = [each._asdict() for each in rounds]
        print_json({"against": against, "network": not no_network, "games": played})
    elif rounds:
        lost = sum(each.result == "lost" for each in rounds)
        verdict = "Now no line beats it." if rounds[-1].unbeatable else "It can still be beaten."
        saved = f" Wrote {plot}." if plot else ""
        out.print(f"It lost {lost:,} of {n_games(len(rounds))}. {verdict}{saved}")


class _Lab:
    """One apprentice, and its opponent."""

    def __init__(
        self, settings: Settings, against: str, rng: random.Random, *, with_network: bool
    ) -> None:
        self._with_network = with_network
        self._backend = announce_backend(settings)
        self._rng = rng
        self._watched = against == YOU
        self._opponent = _opponent(against, settings, self._backend, rng)
        self._log = SelfPlayLog.from_games([])
        self._known = Knowledge(self._log)

    def play(self, number: int, side: Mark) -> Round:
        board, moves = Board(), []
        if self._watched:
            out.print(f"Game {number}: the apprentice is {side}. Type a cell, or q to quit.")
        while not board.is_over:
            moves.append(self._move(board) if board.turn == side else self._opponent(board))
            board = board.play(moves[-1])
        if self._watched:
            draw_board(board)
        self._log, lesson = study(self._log, moves, side)
        known = self._known = Knowledge(self._log)
        scores, error = known.fit(self._backend) if self._with_network else known.table()
        beats_random, holds_perfect, loses = of_scores(known, scores)
        seen, unseen = errors(known, scores)
        result = {side: "won", None: "drew"}.get(board.winner, "lost")
        said = _in_words(lesson, moves)
        return Round(
            number, result, error, seen, unseen, beats_random, holds_perfect, loses == 0, said
        )

    def _move(self, board: Board) -> int:
        seed = self._rng.getrandbits(32)
        if not self._with_network:
            scores = self._known.table().scores
            move = draw_move(board, self._known, scores, np.random.default_rng(seed))
            if self._watched:
                out.print(f"The AI plays {board.name_of(move)}: it goes by its table alone.")
            return move
        decision = choose_move(board, self._log, APPRENTICE, seed, network=self._backend)
        if self._watched:
            explain(board, decision, APPRENTICE)
        return decision.move


def _opponent(
    name: str, settings: Settings, backend: Backend, rng: random.Random
) -> Callable[[Board], int]:
    def you(board: Board) -> int:
        draw_board(board)
        return ask_for_move(board)

    if name == YOU:
        return you
    if name == PERFECT:
        return lambda board: rng.choice(solver.best_moves(board))
    if name == RANDOM:
        return lambda board: rng.choice(board.legal_moves)
    log = SelfPlayLog.generate(settings.self_play_games, rng.getrandbits(32))
    return lambda board: choose_move(board, log, name, rng.getrandbits(32), network=backend).move


def _in_words(lesson: Lesson, moves: list[int]) -> str:
    if lesson.kind in ("positions", "nothing"):
        return f"new positions: {lesson.number}" if lesson.number else "nothing new"
    verb = "wins" if lesson.kind == "wins" else "loses"
    return f"cell {moves[lesson.number - 1] + 1} {verb} at move {lesson.number}"


def _plot(path: Path, rounds: list[Round], against: str, *, with_network: bool) -> None:
    shares = {
        "Beats a random player": [each.beats_random for each in rounds],
        "Draws with a perfect player": [each.holds_perfect for each in rounds],
    }
    squares: dict[str, list[float | None]] = {
        "Unseen positions, against perfect play": [each.unseen_error for each in rounds],
        "Seen positions, against perfect play": [each.seen_error for each in rounds],
        "Training: against its own samples": [each.error for each in rounds],
    }
    how = "" if with_network else ", with no network"
    plot_learning(path, shares, squares, f"An apprentice learning against {against}{how}")


def _show(latest: Round, *, heading: bool) -> None:
    if heading:
        out.print(HEADING, style="bold")
    unseen = "none" if latest.unseen_error is None else f"{latest.unseen_error:.3f}"
    out.print(
        f"{latest.game:>4}  {latest.result:<6}  {latest.error:.3f}  {unseen:>6}  "
        f"{latest.beats_random:>12.1%}  {latest.holds_perfect:>13.1%}  {latest.lesson}",
        style={"lost": "red", "won": "green"}.get(latest.result),
    )
