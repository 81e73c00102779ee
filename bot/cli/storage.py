"""`tictactoe backup` and `tictactoe migrate`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import AsJson, new_progress, report
from bot.cli.outputs import check_backup_target
from bot.cli.running import sole_use
from bot.database_url import DatabaseUrl
from bot.db import FILE_NAME
from bot.db.copying import copy_to_postgres
from bot.db.sqlite import backup as copying
from bot.db.sqlite import schema
from bot.errors import SetupError
from bot.games.retention import DAYS_OF_COPIES
from bot.settings import load_settings


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    restore: Annotated[
        bool, typer.Option("--restore", help="Put FILE in the database's place instead.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Copy the database to FILE. This is safe while the bot runs."""
    settings = load_settings()
    if url := settings.postgres:
        tool = "pg_restore --clean --if-exists" if restore else "pg_dump --format=custom --file"
        first = "Stop the bot, then use" if restore else "Use"
        raise SetupError(
            f"The data is in {url.name}. {first} its own tool: "
            f'{tool} {file} --dbname "${{TTT_DATABASE_URL:?}}"'
        )
    database = settings.data_dir / FILE_NAME
    source = file if restore else database
    if schema.inspect(source, verify=True) == 0:
        raise SetupError(f"There is no database at {source}. Check the path, and TTT_DATA_DIR.")
    if restore:
        replaced = copying.replaced_now(database)
        with sole_use(settings):
            copying.restore(file, database, replaced)
        said = f"Restored {file}."
        if replaced.exists():
            said += f" The old database is kept for {DAYS_OF_COPIES} days as {replaced}."
    else:
        check_backup_target(file, settings)
        copying.copy(database, file)
        said = f"Backed up to {file}."
    report(as_json, {"file": str(file), "bytes": file.stat().st_size, "restored": restore}, said)


def migrate(
    url: Annotated[str, typer.Argument(metavar="URL", help="An empty PostgreSQL database.")],
    as_json: AsJson = False,
) -> None:
    """Copy the SQLite database to PostgreSQL. The file is left as it is."""
    try:
        target = DatabaseUrl(url.strip())
    except ValueError as error:
        raise SetupError(f"That URL is not valid: {error}.") from None
    settings = load_settings()
    source = settings.data_dir / FILE_NAME
    if schema.inspect(source, verify=True) == 0:
        raise SetupError(f"There is no database at {source}. Check TTT_DATA_DIR.")
    # Moves that a running bot saved after the copy began would be left behind.
    with sole_use(settings), new_progress("Copying rows") as bar:
        task = bar.add_task("", total=None)
        counts = asyncio.run(
            copy_to_postgres(
                source, target, lambda done, total: bar.update(task, completed=done, total=total)
            )
        )
    done = f"Copied {sum(counts.values()):,} rows to {target.name}, and checked each one."
    advice = (
        f"To use it, set TTT_DATABASE_URL to that URL. {source} is unchanged. "
        "Delete it once all is well, because erasing a record will not reach it."
    )
    report(as_json, {"source": str(source), "rows": counts}, done, advice)
