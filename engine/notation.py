"""The many ways in which people, programs and data sets write a board."""

import re
import unicodedata
from collections.abc import Iterator

_SIGNS = str.maketrans(
    dict.fromkeys("\N{CYRILLIC CAPITAL LETTER HA}\N{GREEK CAPITAL LETTER CHI}×✕✖✗✘❌", "X")
    | dict.fromkeys("\N{CYRILLIC CAPITAL LETTER O}\N{GREEK CAPITAL LETTER OMICRON}○◯⭕", "O")
    | dict.fromkeys("_*#·•□⬜–—B\N{HEAVY MINUS SIGN}", ".")
    | dict.fromkeys("│┃║;\t", "|")
    | dict.fromkeys("\N{VARIATION SELECTOR-16}", "")
    | {"\\": "/"}
)
_LABEL = re.compile(r",\s*(POSITIVE|NEGATIVE|TRUE|FALSE)\s*$")
"""The UCI data set, and copies of it, end each row with whether X has won."""
_BORDER = re.compile(r"[-=| ]*[+=\u2500-\u257f][-+=| \u2500-\u257f]*")
_DASHES = re.compile(r"[-| ]*-[-| ]*")
_PUNCTUATION = r"\s/|,:\[\]()'\""
_WRAPPING = re.compile(r"```(?:[a-z]+\n)?|[\ufeff\u200b-\u200f\u2060]|\x1b\[[\d;]*m")
"""The fences of a block of code, invisible characters, and a terminal's colours."""


def tidied(text: str) -> str:
    """The text without what editors, terminals and chats add to it."""
    return _WRAPPING.sub("", "\n".join(unicodedata.normalize("NFKC", text).splitlines()))


def readings(text: str) -> set[str]:
    """Each string of "X", "O" and "." that `text` could stand for, whatever its length.

    A dash may be a free cell or a ruled line, a space a free cell or padding, and a zero a free
    cell or an O. The caller keeps the one reading that makes a possible board.
    """
    text = _LABEL.sub("", tidied(text).upper().translate(_SIGNS))
    rows = [row for row in re.split(r"[\n/]", text) if not _BORDER.fullmatch(row)]
    unruled = [row for row in rows if not _DASHES.fullmatch(row)]
    # Beside a real O a zero can only be a free cell, and beside a free cell only an O.
    zeros = "." if "O" in text else "O" if re.search("[-.]", "".join(unruled)) else ".O"
    found = {
        "".join(_cell(sign, number, zero) for number, sign in enumerate(signs, 1))
        for kept in (rows, unruled)
        for signs in _ways_to_split(kept)
        for zero in zeros
    }
    return {cells for cells in found if set(cells) <= set("XO.")}


def _ways_to_split(rows: list[str]) -> Iterator[list[str]]:
    text = "/".join(rows)
    yield re.findall(rf"[^{_PUNCTUATION}]", text)
    yield re.findall(rf"\d+|[^{_PUNCTUATION}]", text)
    if not re.search(r"[-.,|\d]", text):
        yield [sign.strip() for row in rows for sign in row]
    # Between bars or commas, a free cell may be left blank. Bars may also frame each row.
    for framed in (False, True):
        cut = [re.split(r"[|,]", row) for row in rows if re.search(r"[|,]", row)]
        if cut and not (framed and any((row[0] + row[-1]).strip() for row in cut)):
            yield [sign.strip(" []'\"") for row in cut for sign in (row[1:-1] if framed else row)]


def _cell(sign: str, number: int, zero: str) -> str:
    """A free cell may show its own number, as it does in the terminal game and the CSV."""
    if sign in ("", "-", str(number)):
        return "."
    return zero if sign == "0" else sign if len(sign) == 1 else "?"
