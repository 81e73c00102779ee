"""Settings of Python itself, for a process that serves games."""

import gc
import sys


def tune_interpreter() -> None:
    # The event loop gives up the GIL at every socket call, and then waits this long for a thinking
    # thread to hand it back. The default is 5 ms.
    sys.setswitchinterval(0.0002)
    # Left alone, the collector takes a twelfth of a busy bot's time, on objects that are in use.
    gc.freeze()
    gc.set_threshold(20_000)
