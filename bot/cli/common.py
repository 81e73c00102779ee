"""What the commands share: options, output, and access to the stored data."""

import asyncio
import json
import signal
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from typing import Annotated, Any

import typer
from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from bot.brain import NUMPY_NOTICE, backend_for
from bot.errors import SetupError
from bot.services import Services
from bot.settings import Settings
from bot.store.schema import check_folder
from engine import SelfPlayLog
from engine.board import SIZES
from engine.network import Backend
from engine.players import LEVELS


def _size(typed: object) -> int:
    name = str(typed).lower().replace("×", "x")
    if size := SIZES.get(name) or SIZES.get(f"{name}x{name}"):
        return size
    raise typer.BadParameter(f"use {' or '.join(SIZES)}.")


AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
Level = Annotated[str, typer.Option(help=f"One of {', '.join(LEVELS)}.")]
Size = Annotated[
    int,
    typer.Option("--board", parser=_size, metavar="3x3|5x5", show_default="3x3", help="The board."),
]

out = Console(highlight=False, markup=False, soft_wrap=True, emoji=False)
aside = Console(highlight=False, markup=False, soft_wrap=True, emoji=False, stderr=True)


def unix_time() -> int:
    return int(time.time())


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2))


def announce_backend(settings: Settings) -> Backend:
    backend = backend_for(settings)
    if backend == "numpy":
        aside.print(NUMPY_NOTICE)
    return backend


@asynccontextmanager
async def opened(settings: Settings) -> AsyncIterator[Services]:
    services = Services(settings, unix_time)
    try:
        await services.store.open()
        yield services
    finally:
        await services.close()


def sole_use(settings: Settings) -> AbstractContextManager[object]:
    """Lock the data folder against a second bot, which would answer every click again."""
    check_folder(settings.data_dir)
    try:
        return FileLock(settings.data_dir / "bot.lock").acquire(blocking=False)
    except Timeout:
        raise SetupError(f"A bot is running on {settings.data_dir}. Stop it first.") from None


@contextmanager
def progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    with Progress("Playing random games", BarColumn(), MofNCompleteColumn(), console=aside) as bar:
        task = bar.add_task("", total=games)
        yield lambda played: bar.update(task, completed=played)


async def load_log(services: Services, size: int) -> SelfPlayLog:
    """The log that the bot uses. On first launch, this plays it."""
    if await services.store.logs.info(size):
        return (await services.brain.snapshot(size)).log
    with progress_bar(services.settings.self_play_games) as advance:
        return (await services.brain.snapshot(size, advance)).log


async def stored_log(settings: Settings, size: int) -> SelfPlayLog:
    async with opened(settings) as services:
        return await load_log(services, size)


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
