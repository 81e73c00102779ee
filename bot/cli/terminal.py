"""`tictactoe play` and `tictactoe move`: the AI in a terminal, with its reasoning."""

import secrets
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.common import (
    AsJson,
    LevelOption,
    OptionalBoard,
    announce_backend,
    out,
    print_json,
    read_level,
    warm_up,
)
from bot.cli.drawing import draw_board, explain
from bot.cli.log_choice import Games, LogFile, NetworkFile, chosen_source, chosen_variant
from bot.errors import SetupError
from bot.games.seating import asker_starts
from bot.settings import load_settings
from engine import choose_move
from engine.errors import EngineError
from engine.position import Position
from engine.variants import BY_ID, DEFAULT_LEVEL, DEFAULT_VARIANT, VARIANTS, AnyVariant


def play(
    typed_level: LevelOption = DEFAULT_LEVEL,
    first: Annotated[Literal["me", "ai", "random"], typer.Option(help="Who moves first.")] = "me",
    key: OptionalBoard = None,
    seed: Annotated[int | None, typer.Option(help="Repeats the AI's choices.")] = None,
    file: LogFile = None,
    games: Games = None,
    network: NetworkFile = None,
) -> None:
    """Play the AI in the terminal, and see how it chooses each move."""
    variant = chosen_variant(key, network)
    board = variant.start
    level = read_level(typed_level, variant)
    settings = load_settings()
    backend = announce_backend(settings)
    seed = secrets.randbits(32) if seed is None else seed
    source = chosen_source(settings, variant, level, file, games, seed, network)
    warm_up(settings, variant)
    yours = "X" if asker_starts("opponent" if first == "ai" else first) else "O"
    out.print(f"You are {yours}, against {level}. Type a cell's number, or q to quit.")
    while not board.is_over:
        if board.turn == yours:
            draw_board(board)
            board = board.play(ask_for_move(board))
        else:
            decision = choose_move(board, source, level, seed, network=backend)
            explain(board, decision, str(level))
            board = board.play(decision.move)
    draw_board(board)
    out.print({None: "It's a draw.", yours: "You win!"}.get(board.winner, "The AI wins."))


def move(
    board: Annotated[
        str,
        typer.Argument(
            metavar="BOARD", help='"X../.O./..X". For Ultimate, the moves, "5-5 5-1", or a grid.'
        ),
    ],
    typed_level: LevelOption = DEFAULT_LEVEL,
    seed: Annotated[int, typer.Option(help="Varies the choice among equal moves.")] = 0,
    as_json: AsJson = False,
    file: LogFile = None,
    games: Games = None,
    network: NetworkFile = None,
    key: OptionalBoard = None,
) -> None:
    """Choose one move. Cells count from 1."""
    position = _parse(board, chosen_variant(key, network), network)
    variant = BY_ID[position.variant_id]
    if key not in (None, variant.key, DEFAULT_VARIANT.key):
        raise SetupError(f"That is a {variant.name} position, so leave out --board.")
    level = read_level(typed_level, variant)
    settings = load_settings()
    backend = announce_backend(settings)
    source = chosen_source(settings, variant, level, file, games, seed, network)
    warm_up(settings, variant)
    decision = choose_move(position, source, level, seed, network=backend)
    if not as_json:
        explain(position, decision, str(level))
        draw_board(position.play(decision.move))
        return
    print_json(
        {
            "board": str(position).split()[0],
            "position": str(position),
            "player": position.turn,
            "level": level,
            "move": decision.move + 1,
            "basis": decision.basis,
            "candidates": [
                asdict(c) | {"cell": c.cell + 1, "tags": sorted(c.tags)}
                for c in decision.candidates
            ],
            **({"line": [cell + 1 for cell in decision.line]} if decision.line else {}),
        }
    )


def _parse(text: str, chosen: AnyVariant, network: Path | None) -> Position:
    try:
        position: Position = chosen.parse(text)
    except EngineError:
        for variant in VARIANTS:
            with suppress(EngineError):
                if variant.parse(text).ply:
                    fix = "leave out --network" if network else f"use --board {variant.key}"
                    raise SetupError(f"For that position, {fix}.") from None
        raise
    return position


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
            board.play(cell := board.cell_named(answer))
            return cell
        except EngineError as error:
            out.print(f"{error} Try again, or type q to quit.")
