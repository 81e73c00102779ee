"""The start file for a game panel, which runs one Python file and installs nothing but a list.

Install deploy/requirements.txt, and run this from the folder that holds .env. Any arguments go to
the `tictactoe` command, as in `python deploy/start.py doctor`.
"""

import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Error: the bot needs Python 3.11 or newer. Choose a newer image in the panel.")

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
try:
    from bot.cli import main
except ModuleNotFoundError as error:
    sys.exit(f"Error: {error.name} is missing. Have the panel install deploy/requirements.txt.")

sys.argv[1:] = sys.argv[1:] or ["run"]
main()
