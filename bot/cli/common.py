"""What the commands share: options, output, and access to the stored data."""

import asyncio
import json
import signal
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from typing import Annotated, Any

import typer
from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from bot.ai import Ai
from bot.ai.compiler import use_writable_cache
from bot.ai.moves import NUMPY_NOTICE, backend_for
from bot.clock import Clock
from bot.db import FILE_NAME, database_for
from bot.db.sqlite.schema import check_folder
from bot.errors import SetupError
from bot.settings import Settings
from engine import SelfPlayLog
from engine.dial import Level
from engine.files import clear_leftovers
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


def sole_use(settings: Settings) -> AbstractContextManager[object]:
    """Lock the data folder against a second bot, which would answer every click again."""
    check_folder(settings.data_dir)
    try:
        held = FileLock(settings.data_dir / "bot.lock").acquire(blocking=False)
    except Timeout:
        raise SetupError(f"A bot is running on {settings.data_dir}. Stop it first.") from None
    clear_leftovers((settings.data_dir / FILE_NAME).resolve())  # No restore can be under way now.
    return held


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


def run_until_signal(
    work: Coroutine[Any, Any, None], new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None
) -> None:
    """Run `work`; SIGTERM or Ctrl+C cancels it once, and lets it clean up."""

    async def main() -> None:
        task = asyncio.create_task(work)
        for stop in (signal.SIGTERM, signal.SIGINT):
            with suppress(NotImplementedError):  # On Windows, the runner handles Ctrl+C.
                asyncio.get_running_loop().add_signal_handler(
                    stop, lambda: task.cancelling() or task.cancel()
                )
        with suppress(asyncio.CancelledError):
            await task

    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(main())
