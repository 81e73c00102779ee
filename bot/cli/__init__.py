"""The `tictactoe` command."""

import io
import sys
from typing import Annotated

import typer

from bot import __version__
from bot.cli import audit, contest, demo, doctor, learn, logs, match, run, storage, terminal, train
from bot.cli.token_hint import no_token
from bot.errors import Refusal, SetupError
from bot.i18n import ENGLISH, texts_for
from bot.settings import load_settings
from engine.errors import EngineError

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


@app.command(hidden=True)
def start() -> None:
    """What a bare ./run does: the bot if there is a token, and otherwise the demo."""
    if load_settings().discord_token:
        run.run()
    else:
        print(no_token())
        print("So this is the demo. docs/discord.md shows how to get a token.")
        demo.demo()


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


def main() -> None:
    """Run the command. Whatever a person can put right ends in one line, not a traceback."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack ×, █ or a name's letters.
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="tictactoe")
    except (SetupError, EngineError) as error:
        sys.exit(f"Error: {error}")
    except Refusal as refusal:
        sys.exit(f"Error: {texts_for(ENGLISH)(refusal.key, **refusal.values)}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'a file'}: {error.strerror}. Check the path and disk.")
