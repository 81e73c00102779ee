"""Keeping figures in order among words that run from right to left.

Unicode lays the parts of `5-3` out in the direction of the words around it, which in Arabic names
another cell. An isolate is an invisible pair of brackets, inside which that does not happen.
"""

import re
from unicodedata import bidirectional

LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT ISOLATE}"
OWN_DIRECTION = "\N{FIRST STRONG ISOLATE}"
END = "\N{POP DIRECTIONAL ISOLATE}"

_NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
_SIGN = "[+\N{MINUS SIGN}±]"
_LINK = "[-\N{NON-BREAKING HYPHEN}\N{EN DASH}\N{MULTIPLICATION SIGN}/:]"
_UNIT = "(?:½|\N{LEFT-TO-RIGHT MARK}?%\N{LEFT-TO-RIGHT MARK}?)"
_PARTS = re.compile(
    # Escapes, what is isolated already, mentions and addresses must stay exactly as they are.
    rf"\\.|[{LEFT_TO_RIGHT}{OWN_DIRECTION}][^{END}]*{END}|<[^<>\s]+>|https?://[^\s)]+"
    rf"|(?P<whole>`[^`\n]+`|{_SIGN}?{_NUMBER}{_UNIT}?(?:{_LINK}{_NUMBER}{_UNIT}?)*)"
)


def runs_right_to_left(text: str) -> bool:
    """Whether any part of it does."""
    return not (text.isascii() or {"R", "AL", "AN"}.isdisjoint(map(bidirectional, set(text))))


def with_figures_in_order(text: str) -> str:
    """Isolates each move, score, size, signed number and command. Doing it twice adds nothing."""

    def isolated(found: re.Match[str]) -> str:
        is_safe = not found["whole"] or re.fullmatch(_NUMBER, found[0])
        return found[0] if is_safe else LEFT_TO_RIGHT + found[0] + END

    return _PARTS.sub(isolated, text)
