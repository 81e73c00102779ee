"""Every command, with its options and help."""

from typing import Annotated

import typer

from bot import __version__
from bot.cli import audit, contest, demo, doctor, learn, logs, match, run, storage, terminal, train

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
log_app = typer.Typer(no_args_is_help=True, help="Move the log in and out as a file (3×3 only).")


def _show_version(wanted: bool) -> None:
    if wanted:
        print("tictactoe", __version__)
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Tic-tac-toe for Discord, against an AI that learns from random games."""


for command in (
    run.run,
    demo.demo,
    terminal.play,
    learn.learn,
    train.train,
    audit.audit,
    match.match,
    contest.engine,
    storage.backup,
    storage.migrate,
    doctor.doctor,
):
    app.command()(command)
# A board such as ----X---- looks like an option.
app.command(context_settings={"ignore_unknown_options": True})(terminal.move)
log_app.command("import")(logs.import_log)
log_app.command("export")(logs.export_log)
app.add_typer(log_app, name="log")
