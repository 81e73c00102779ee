"""`tictactoe engine`: the AI as a program that other arenas can run."""

import secrets
import sys
from functools import partial
from typing import Annotated

import typer

from bot.ai.compiler import use_writable_cache
from bot.ai.moves import backend_for
from bot.cli.common import BoardOption, LevelOption, aside, read_level
from bot.cli.log_choice import NetworkFile, chosen_variant
from bot.settings import load_settings
from engine.play import TAUGHT, choose_move, load_network
from engine.variants import DEFAULT_LEVEL


def engine(
    typed_level: LevelOption = DEFAULT_LEVEL,
    board: BoardOption = TAUGHT.key,
    seed: Annotated[int | None, typer.Option(help="Repeats the AI's choices.")] = None,
    network: NetworkFile = None,
) -> None:
    """Play one game on standard input and output, in CodinGame's protocol.

    Each turn it reads the last move (or -1 -1), the number of legal moves, and a line for each.

    It answers with its own move. A move is ROW COLUMN, from 0, over the whole grid.

    It takes a full big board with no line for a draw. The contest counts small boards then.
    """
    # The bot starts from this package too, and needs neither of these.
    from engine.arena.logs import log_for
    from engine.arena.protocol import answers

    variant = chosen_variant(board, network)
    level = read_level(typed_level, variant)
    settings = load_settings()
    use_writable_cache(settings.data_dir)
    decide = partial(
        choose_move,
        log=load_network(network) if network else log_for(variant.id, level),
        level=level,
        seed=secrets.randbits(32) if seed is None else seed,
        network=backend_for(settings),
    )
    if sys.stdin.isatty():
        aside.print("This is for arenas: see --help. To play it yourself, use `tictactoe play`.")
    variant.warm()  # The first answer is the one that is allowed time for this.
    for answer in answers(sys.stdin, variant.start, decide):
        print(answer, flush=True)
