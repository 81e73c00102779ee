"""`python -m engine.worker NICENESS JOB ...`: the bot's long jobs, each in a process of its own.

In the bot's process they would hold the GIL against every click. A packed log or network comes on
standard input, and each result goes to standard output as a line of JSON.
"""

import json
import os
import sys
from base64 import b64encode
from collections.abc import Callable, Iterator
from typing import cast

from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend
from engine.learning.taught import Plan
from engine.variants import SELF_TAUGHT, VARIANTS, WITH_LOG

RESULT = "result: "
"""Each result starts with this, which tells it from whatever else a library prints."""


def grade(variant_id: str, backend: str) -> Iterator[object]:
    variant = WITH_LOG[int(variant_id)]
    log = SelfPlayLog.unpack(sys.stdin.buffer.read(), variant.start.size)
    yield variant.grade(variant.learn(log), cast(Backend, backend))


def train(variant_id: str, *plan: str) -> Iterator[object]:
    variant = SELF_TAUGHT[int(variant_id)]
    for news in variant.train(variant.unpack(sys.stdin.buffer.read()), Plan(*map(int, plan))):
        if isinstance(news, int):
            yield news
        else:
            yield news.number, news.score, news.winner and b64encode(news.winner.pack()).decode()


def warm() -> Iterator[object]:
    """Compiling saves the kernels, for every later process to load."""
    for variant in VARIANTS:
        variant.warm()
        yield variant.key


JOBS: dict[str, Callable[..., Iterator[object]]] = {"grade": grade, "train": train, "warm": warm}

if __name__ == "__main__":
    niceness, job, *arguments = sys.argv[1:]
    if sys.platform != "win32":
        os.nice(int(niceness))
    for result in JOBS[job](*arguments):
        print(RESULT + json.dumps(result), flush=True)
