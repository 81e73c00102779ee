"""What the commands share: options, output, and access to the stored data."""

import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from bot.ai import Ai
from bot.ai.compiler import use_writable_cache
from bot.ai.moves import NUMPY_NOTICE, backend_for
from bot.clock import Clock
from bot.db import database_for
from bot.settings import Settings
from engine import SelfPlayLog
from engine.dial import Level
from engine.learning.network import Backend
from engine.rating import RANDOM
from engine.variants import BY_KEY, LEVELS, AnyLogVariant, AnyVariant, check_level


def _variant_key(typed: str) -> str:
    """Read "5×5", "5X5" and a bare "5" as "5x5"."""
    name = typed.lower().replace("×", "x")
    if key := next((key for key in (name, f"{name}x{name}") if key in BY_KEY), None):
        return key
    raise typer.BadParameter(f"use {', '.join(BY_KEY)}.")


AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
LevelOption = Annotated[
    str, typer.Option("--level", help=f"{', '.join(LEVELS)}, or a rating from {RANDOM}.")
]
_BOARD = typer.Option("--board", parser=_variant_key, metavar="|".join(BY_KEY), help="The board.")
BoardOption = Annotated[str, _BOARD]
OptionalBoard = Annotated[str | None, _BOARD]

out = Console(highlight=False, markup=False, soft_wrap=True, emoji=False)
aside = Console(highlight=False, markup=False, soft_wrap=True, emoji=False, stderr=True)


def read_level(typed: str, variant: AnyVariant) -> Level:
    level: Level = typed
    with suppress(ValueError):
        level = int(typed)
    return check_level(level, variant)


def n_games(count: int) -> str:
    return f"{count:,} {'game' if count == 1 else 'games'}"


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2))


def report(as_json: bool, facts: object, *words: str) -> None:
    """Print the facts as JSON, or else each line of the words."""
    if as_json:
        print_json(facts)
    for line in () if as_json else words:
        out.print(line)


def announce_backend(settings: Settings) -> Backend:
    backend = backend_for(settings)
    if backend == "numpy":
        aside.print(NUMPY_NOTICE)
    return backend


def warm_up(settings: Settings, variant: AnyVariant) -> None:
    if variant.compiled:
        use_writable_cache(settings.data_dir)
        with aside.status("Getting the AI ready. The first time, this takes a while."):
            variant.warm()


@asynccontextmanager
async def opened(settings: Settings) -> AsyncIterator[Ai]:
    """The AI, on the bot's own database."""
    db = database_for(settings)
    ai = Ai(settings, db, Clock())
    try:
        await db.open(verify=False)
        yield ai
    finally:
        ai.close()
        await db.close()


def new_progress(doing: str) -> Progress:
    return Progress(doing, BarColumn(), MofNCompleteColumn(), console=aside)


@contextmanager
def progress_bar(
    games: int | None, doing: str = "Playing random games"
) -> Iterator[Callable[[int], None]]:
    with new_progress(doing) as bar:
        task = bar.add_task("", total=games)
        yield lambda played: bar.update(task, completed=played)


async def load_log(ai: Ai, variant: AnyLogVariant) -> SelfPlayLog:
    """The log that the bot uses. On first launch, this plays it."""
    if await ai.models.is_stored(variant):
        return await ai.models.log(variant)
    with progress_bar(ai.models.first_games) as advance:
        return await ai.models.log(variant, advance)


async def stored_log(settings: Settings, variant: AnyLogVariant) -> SelfPlayLog:
    async with opened(settings) as ai:
        return await load_log(ai, variant)
