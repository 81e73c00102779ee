"""The bot, on a machine whose clock goes back an hour at SIGUSR1 and on by one at SIGUSR2."""

import datetime
import signal
import time
from types import SimpleNamespace

import discord.ext.tasks

from bot.cli import main

offset = 0
real_time = time.time


class SteppedDatetime(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.datetime.fromtimestamp(time.time(), tz)


def step(number, _):
    global offset
    offset += -3600 if number == signal.SIGUSR1 else 3600


time.time = lambda: real_time() + offset
stepped = SimpleNamespace(**vars(datetime) | {"datetime": SteppedDatetime})
discord.utils.datetime = discord.ext.tasks.datetime = stepped
for number in (signal.SIGUSR1, signal.SIGUSR2):
    signal.signal(number, step)
main()
