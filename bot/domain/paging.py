"""Long lists, a page at a time."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

PAGE_SIZE = 10
"""A listed game takes three components, and a Discord message holds 40."""


@dataclass(frozen=True)
class Page(Generic[T]):
    """Part of a list. Pages count from 0."""

    items: list[T]
    number: int
    last: int


def last_page(items: int) -> int:
    return max(0, items - 1) // PAGE_SIZE
