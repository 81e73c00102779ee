"""Reading `.env`. pydantic's own reader passes over a typing mistake in silence."""

import difflib
import io
import logging
import re
from collections.abc import Collection
from pathlib import Path
from typing import NoReturn

import webencodings
from dotenv import dotenv_values

from bot.errors import SetupError

ENV_FILE = Path(".env")
MAX_BYTES = 1 << 20

_NO_VALUE = r"""[\s'"]*(\s#.*\s*)?"""
_NOT_A_SETTING = "write it as NAME=value, or start it with #."
_GARBLED = set("\N{REPLACEMENT CHARACTER}\u201c\u201d\u2018")
"""A value with one of these was saved in another encoding, or has a word processor's quotes."""


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        text, _ = webencodings.decode(file.read(MAX_BYTES), "utf-8")
    return text


def read_env_file(names: Collection[str]) -> dict[str, str]:
    """The values that the file gives to any of these settings."""
    if not ENV_FILE.is_file():
        return {}
    if ENV_FILE.stat().st_size > MAX_BYTES:
        raise SetupError(".env is over 1 MiB. Start again from .env.example.")
    text = read_text(ENV_FILE)
    # A setting that is left empty, as in .env.example, must not undo a line above it.
    left_empty = re.compile(rf"\s*(export\s+)?({'|'.join(names)})\s*={_NO_VALUE}", re.IGNORECASE)
    lines = ["\n" if left_empty.fullmatch(line) else line for line in io.StringIO(text, None)]
    values = {}
    for key, value in _parse(lines).items():
        name = key.upper()
        if value is None:
            _refuse(_line_of(key, lines), _NOT_A_SETTING)
        if name.startswith("TTT_") and name not in names:
            (nearest,) = difflib.get_close_matches(name, names, n=1, cutoff=0)
            _refuse(_line_of(key, lines), f"{name} is no setting. Did you mean {nearest}?")
        if name in names and value.strip():
            if _GARBLED.intersection(value):
                _refuse(_line_of(key, lines), "use plain quotes, and save it as UTF-8.")
            values[name] = value.strip()
    return values


def _parse(lines: list[str]) -> dict[str, str | None]:
    """dotenv only logs a line that it cannot read, and goes on. Here that is an error."""

    def stop(warning: logging.LogRecord) -> NoReturn:
        # The warning's one number is the line after the last good one, which may be blank.
        start = int(re.sub(r"\D", "", warning.getMessage()))
        number = next(n for n, line in enumerate(lines, 1) if n >= start and line.strip())
        _refuse(number, _NOT_A_SETTING)

    logger = logging.getLogger("dotenv.main")
    logger.addFilter(stop)
    try:
        return dotenv_values(stream=io.StringIO("".join(lines)), interpolate=False)
    finally:
        logger.removeFilter(stop)


def _line_of(key: str, lines: list[str]) -> int:
    start = re.compile(rf"\s*(export\s+)?'?{re.escape(key)}(?!\w)")
    return max((n for n, line in enumerate(lines, 1) if start.match(line)), default=1)


def _refuse(line: int, fix: str) -> NoReturn:
    raise SetupError(f".env, line {line}: {fix}")
