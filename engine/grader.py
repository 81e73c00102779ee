"""`python -m engine.grader NICENESS VARIANT BACKEND`: grade one log, in a process of its own.

Grading is seconds of plain Python, which would hold the GIL against every click. The packed log
comes on standard input, and its grade goes to standard output as JSON.
"""

import json
import os
import sys
from typing import cast

from engine.learning.log import SelfPlayLog
from engine.learning.network import Backend
from engine.variants import BY_KEY

if __name__ == "__main__":
    niceness, key, backend = sys.argv[1:]
    if sys.platform != "win32":
        os.nice(int(niceness))
    variant = BY_KEY[key]
    log = SelfPlayLog.unpack(sys.stdin.buffer.read(), variant.start.size)
    print(json.dumps(variant.grade(variant.learn(log), cast(Backend, backend))))
