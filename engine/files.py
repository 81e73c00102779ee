"""Writing a file without losing what was there."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    if path.exists() and not path.is_file():  # A pipe or a device must not be swapped for a file.
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        clear_leftovers(target)
        scratch.touch()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def clear_leftovers(path: Path) -> None:
    """Delete the scratch files of any earlier attempt to replace `path` that was killed."""
    scratch = re.compile(rf"\.+{re.escape(path.name)}(\.\d+\.part)+(-\w+)?")
    for neighbour in path.parent.glob(".*.part*"):
        if scratch.fullmatch(neighbour.name):
            neighbour.unlink(missing_ok=True)
