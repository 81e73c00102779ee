"""Reading a row that may be damaged, so that the damage stays in that row."""

import logging
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

logger = logging.getLogger(__name__)

T = TypeVar("T")


def salvage(
    kind: TypeAdapter[T], values: Mapping[str, object], stand_ins: Mapping[str, object]
) -> tuple[T, list[str]]:
    """The record, and the fields that could not be read. Those take a stand-in or their default."""
    try:
        return kind.validate_python(values), []
    except ValidationError as error:
        bad = sorted({str(problem["loc"][0]) for problem in error.errors()})
    sound = {field: value for field, value in values.items() if field not in bad}
    return kind.validate_python({**stand_ins, **sound}), bad


def describe(row: str, fields: list[str]) -> str:
    return f"{row} ({', '.join(fields)})"


@lru_cache(maxsize=1024)  # Each is reported once, however often it is read.
def report(damage: str) -> None:
    logger.warning("Damaged data: %s. To mend it, run: tictactoe doctor --repair", damage)
