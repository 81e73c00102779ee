import subprocess
import sys

from tests.standin.process import ROOT

PROGRAM = """
import sys
import babel.localedata
del babel.localedata.load  # Reading any language's data would now fail.

import bot.cli, bot.process
from bot import Settings, create_bot
from bot.i18n import catalogues

create_bot(Settings(data_dir=sys.argv[1]))
for texts in catalogues().values():
    texts("command.tictactoe.description")
heavy = {"PIL", "dismoji", "emoji", "numba", "rich", "rustworkx", "typer"}
print(*sorted(heavy & sys.modules.keys()))
"""


def test_what_few_bots_need_is_not_loaded_at_the_start(tmp_path):
    command = [sys.executable, "-c", PROGRAM, tmp_path]
    assert subprocess.check_output(command, cwd=ROOT, text=True).split() == []
