"""Compiling with Numba. This is the only module that imports it, and 3×3 never gets here."""

import sys
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile at the first call, or load what was compiled before. A kernel releases the GIL."""
    # Numba notices a change to a kernel's own file, but not to the kernels that it calls. It names
    # its saved code after the function, so that name gets a checksum of the whole folder.
    folder = Path(sys.modules[function.__module__].__file__ or "").parent
    function.__qualname__ += f"_{_checksum(folder):08x}"
    compiled = partial(numba.njit, nogil=True, error_model="numpy", fastmath={"reassoc", "nsz"})
    try:
        return cast(F, compiled(cache=True)(function))
    except RuntimeError:  # No folder is writable, so each process has to compile for itself.
        return cast(F, compiled(function))


def inline(function: F) -> F:
    """A small part of a kernel, which is copied into it to save the cost of a call."""
    return cast(F, numba.njit(inline="always")(function))


@cache
def _checksum(folder: Path) -> int:
    return zlib.crc32(b"".join(file.read_bytes() for file in sorted(folder.glob("*.py"))))
