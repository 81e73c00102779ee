"""The `tictactoe` command."""

import io
import sys

from bot.cli import run
from bot.errors import Refusal, SetupError
from bot.i18n import ENGLISH, texts_for
from engine.errors import EngineError

INTERRUPTED = 130


def main() -> None:
    """Run the command. Whatever a person can put right ends in one line, not a traceback."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack ×, █ or a name's letters.
            stream.reconfigure(errors="replace")
    try:
        _dispatch()
    except (SetupError, EngineError) as error:
        sys.exit(f"Error: {error}")
    except Refusal as refusal:
        sys.exit(f"Error: {texts_for(ENGLISH)(refusal.key, **refusal.values)}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'a file'}: {error.strerror}. Check the path and disk.")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _dispatch() -> None:
    """A bot runs for months, so it is spared the 4 MB of the parser and the other commands."""
    if sys.argv[1:] == ["run"]:
        run.run()
    elif sys.argv[1:] == ["start"]:
        run.run_or_demo()
    else:
        from bot.cli.parser import app

        app(prog_name="tictactoe")
    sys.exit()
