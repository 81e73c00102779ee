"""`tictactoe play` and `tictactoe move`: the AI in a terminal, with its reasoning."""

import secrets
from dataclasses import asdict
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text

from bot.cli.common import AsJson, BoardOption, Level, announce_backend, out, print_json
from bot.cli.log_choice import Games, LogFile, chosen_log
from bot.services.lobby import First, asker_starts
from bot.settings import load_settings
from engine import Board, choose_move
from engine.decision import Basis, Decision, Tag
from engine.errors import EngineError
from engine.position import Position
from engine.variants import BY_ID, BY_KEY, DEFAULT_LEVEL, DEFAULT_VARIANT, check_level

BAR_WIDTH = 20
COLOURS = {"X": "bold red", "O": "bold cyan"}
BASIS = {
    Basis.NETWORK: "the network's highest score",
    Basis.FRESH_GAMES: "the network's highest score, from the log and fresh games (an estimate)",
    Basis.UNTRAINED: "a guess by an untrained network: the log has no game through this position",
    Basis.OPENING: "the article's opening rule",
    Basis.FALLBACK: "no samples were left, so any move that is not unacceptable, or else any move",
}


def play(
    level: Level = DEFAULT_LEVEL,
    first: Annotated[First, typer.Option(help="Who moves first.")] = "me",
    key: BoardOption = DEFAULT_VARIANT.key,
    seed: Annotated[int | None, typer.Option(help="Repeats the AI's choices.")] = None,
    file: LogFile = None,
    games: Games = None,
) -> None:
    """Play the AI in the terminal, and see how it chooses each move."""
    variant = BY_KEY[key]
    board = variant.start
    check_level(level, variant)
    settings = load_settings()
    backend = announce_backend(settings)
    seed = secrets.randbits(32) if seed is None else seed
    log = chosen_log(settings, variant, level, file, games, seed)
    yours = "X" if asker_starts(first) else "O"
    out.print(f"You are {yours}, against {level}. Type a cell's number, or q to quit.")
    while not board.is_over:
        if board.turn == yours:
            draw_board(board)
            board = board.play(ask_for_move(board))
        else:
            decision = choose_move(board, log, level, seed, network=backend)
            explain(decision, level)
            board = board.play(decision.move)
    draw_board(board)
    out.print({None: "It's a draw.", yours: "You win!"}.get(board.winner, "The AI wins."))


def move(
    board: Annotated[str, typer.Argument(metavar="BOARD", help='For example "X../.O./..X".')],
    level: Level = DEFAULT_LEVEL,
    seed: Annotated[int, typer.Option(help="Varies the choice among equal moves.")] = 0,
    as_json: AsJson = False,
    file: LogFile = None,
    games: Games = None,
) -> None:
    """Choose one move. Cells count from 1."""
    position = Board.parse(board)
    variant = BY_ID[position.variant_id]
    check_level(level, variant)
    settings = load_settings()
    backend = announce_backend(settings)
    log = chosen_log(settings, variant, level, file, games, seed)
    decision = choose_move(position, log, level, seed, network=backend)
    if not as_json:
        explain(decision, level)
        draw_board(position.play(decision.move))
        return
    print_json(
        {
            "board": str(position),
            "player": position.turn,
            "level": level,
            "move": decision.move + 1,
            "basis": decision.basis,
            "candidates": [
                asdict(c) | {"cell": c.cell + 1, "tags": sorted(c.tags)}
                for c in decision.candidates
            ],
        }
    )


def ask_for_move(board: Position) -> int:
    while True:
        try:
            answer = input("Your move: ").strip().lower()
        except EOFError:
            answer = "q"
        if answer in ("q", "quit"):
            out.print("Game abandoned.")
            raise typer.Exit
        try:
            board.play(cell := int(answer) - 1)
            return cell
        except EngineError as error:
            out.print(f"{error} Pick a free one.")
        except ValueError:
            out.print(f"Type a number from 1 to {board.size**2}, or q to quit.")


def draw_board(board: Position) -> None:
    grid = Table(show_header=False, show_lines=True)
    faces = [
        Text(str(cell + 1), "dim", justify="right")
        if mark == "."
        else Text(mark, COLOURS[mark] + " reverse" * (cell in board.winning_cells), justify="right")
        for cell, mark in enumerate(board.cells)
    ]
    for start in range(0, len(faces), board.size):
        grid.add_row(*faces[start : start + board.size])
    out.print(grid)


def explain(decision: Decision, level: str) -> None:
    for tag in (
        (Tag.UNACCEPTABLE, Tag.FORK, Tag.ATTACK) if level == "classic" else [Tag.UNACCEPTABLE]
    ):
        cells = ", ".join(str(c.cell + 1) for c in decision.candidates if tag in c.tags)
        out.print(f"{tag.capitalize()} moves: {cells or 'none'}")
    table = Table(box=None)
    for heading in ("Cell", "Won", "Drawn", "Lost"):
        table.add_column(heading, justify="right")
    table.add_column("Network's score", no_wrap=True)
    table.add_column("Filter")
    for c in decision.candidates:
        bar = "" if c.score is None else f"{c.score:.3f} {'█' * round(BAR_WIDTH * c.score)}"
        counts = (f"{count:,}" for count in (c.cell + 1, c.wins, c.draws, c.losses))
        style = "bold green" if c.cell == decision.move else "dim" if c.score is None else None
        table.add_row(*counts, bar, ", ".join(sorted(c.tags)), style=style)
    out.print(table)
    out.print(f"The AI plays {decision.move + 1}: {BASIS[decision.basis]}.")
