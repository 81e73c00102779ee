"""`tictactoe doctor`."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
import typer

from bot.cli.common import AsJson, n_games, opened, out, print_json, unix_time
from bot.cli.token_hint import no_token
from bot.errors import SetupError
from bot.services.backend import NUMPY_NOTICE, backend_for
from bot.services.uptime import UNHEALTHY_AFTER
from bot.settings import Settings, load_settings
from bot.store import FILE_NAME, schema
from bot.store.timestamps import last_alive
from engine.learning.network import Recipe, Trainer
from engine.variants import BY_ID

MOST_NAMED = 20


class Finding(NamedTuple):
    """The outcome of one check."""

    check: str
    ok: bool
    detail: str


def doctor(
    live: Annotated[
        bool, typer.Option("--live", help="Check only that a running bot is in good health.")
    ] = False,
    repair: Annotated[
        bool, typer.Option("--repair", help="Mend damaged rows. A damaged game is closed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the settings, the network's back end, the database and the log."""
    checks: dict[str, Callable[[Settings], str]] = {
        "settings": _settings,
        "network": _network,
        "database": partial(_database, repair=repair),
        "log": _log,
    }
    try:
        settings = load_settings()
    except SetupError as error:
        findings = [Finding("settings", False, str(error))]
    else:
        chosen = {"bot": _heartbeat} if live else checks
        findings = [_try(name, check, settings) for name, check in chosen.items()]
    healthy = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": healthy, "checks": [finding._asdict() for finding in findings]})
    else:
        for check, ok, detail in findings:
            out.print(f"{'ok' if ok else 'FAIL':<5}{check:<10}{detail}")
    raise typer.Exit(0 if healthy else 1)


def _try(name: str, check: Callable[[Settings], str], settings: Settings) -> Finding:
    try:
        return Finding(name, True, check(settings))
    except SetupError as error:
        return Finding(name, False, str(error))


def _settings(settings: Settings) -> str:
    if settings.discord_token:
        return "Valid. DISCORD_TOKEN is set; only Discord can tell if it is right."
    return f"Valid. {no_token()} Only `tictactoe run` needs it."


def _network(settings: Settings) -> str:
    backend = backend_for(settings)
    trainer = Trainer(backend, np.random.default_rng(0))
    low, high = trainer.fit(
        np.eye(2), [0, 1], Recipe(hidden=2, max_epochs=100, error_goal=0.01)
    ).run(np.eye(2))
    if not low < 0.5 < high:
        raise SetupError("A test network did not learn. Reinstall fann2, or set TTT_NETWORK=numpy.")
    return "FANN trains and runs." if backend == "fann" else NUMPY_NOTICE


def _database(settings: Settings, *, repair: bool) -> str:
    path = settings.data_dir / FILE_NAME
    schema.check_folder(settings.data_dir)
    version = schema.inspect(path, verify=True)
    if version == 0:
        return f"{path} will be created on first launch."
    schema.check_writable(path)
    if version < schema.VERSION:
        return f"{path} is sound, in format {version}. It will be upgraded on the next launch."

    async def damaged_rows() -> list[str]:
        async with opened(settings) as services:
            return await services.damaged_rows(mend=repair)

    damaged = asyncio.run(damaged_rows())
    named = "; ".join(damaged[:MOST_NAMED]) + ("; and more" if damaged[MOST_NAMED:] else "")
    if damaged and not repair:
        raise SetupError(
            f"{path} has damaged rows: {named}. All else works. Make a backup, then run: "
            "tictactoe doctor --repair"
        )
    mended = f" Mended: {named}." if damaged else ""
    return f"{path} is sound, in format {version}.{mended}{_sqlite_note()}"


def _sqlite_note() -> str:
    if not schema.has_wal_reset_bug():
        return ""
    return " This SQLite has a rare bug with two writers: see docs/operations.md."


def _log(settings: Settings) -> str:
    async def load() -> list[str]:
        async with opened(settings) as services:
            variants = [BY_ID[info.variant_id] for info in await services.models.stored()]
            return [f"{v.name}: {n_games(len(await services.models.log(v)))}." for v in variants]

    # Opening any other version would create or migrate it, and a check-up changes nothing.
    if schema.inspect(settings.data_dir / FILE_NAME, verify=False) < schema.VERSION:
        return "Nothing to check until the next launch."
    return " ".join(asyncio.run(load())) or "None yet: the first launch plays it."


def _heartbeat(settings: Settings) -> str:
    path = settings.data_dir / FILE_NAME
    beat = last_alive(path) if schema.inspect(path, verify=False) == schema.VERSION else None
    if beat is None:
        raise SetupError(f"No bot has run on {path}. Start it with: tictactoe run")
    if not beat:
        raise SetupError("The bot is not connected to Discord on every shard. Its output says why.")
    if (age := unix_time() - beat) > UNHEALTHY_AFTER:
        raise SetupError(
            f"No heartbeat for {age} s: the bot is stopped, frozen, or unable to "
            "write its database. Its output says which."
        )
    return f"Connected, and writing to its database ({age} s ago)."
