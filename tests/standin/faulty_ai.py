"""The bot, with networks that fail for as long as a file called `raise` or `stall` exists."""

import time
from pathlib import Path

from bot.cli import main
from engine.learning.network import Trainer

fit = Trainer.fit


def faulty_fit(*arguments):
    if Path("raise").exists():
        raise MemoryError("a fault in the network")
    while Path("stall").exists():
        time.sleep(0.01)
    return fit(*arguments)


Trainer.fit = faulty_fit
main()
