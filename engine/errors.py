"""The one error that the engine raises for input it cannot use."""

import operator
from typing import SupportsIndex


class EngineError(ValueError):
    """Bad input. The message is written for a person, and names the cause."""


def whole_number(value: SupportsIndex, what: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise EngineError(f"{what} must be a whole number, not {value!r}.") from None
