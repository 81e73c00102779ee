"""What one server's admins can set."""

from dataclasses import dataclass

import emoji

from bot.errors import Refusal
from engine.players import DEFAULT_LEVEL

FREE_FACE = "\N{HEAVY MINUS SIGN}"  # An emoji like the marks, so that a board's columns are even.
MAX_ALLOWED = 25


@dataclass(frozen=True)
class ServerSettings:
    channels: tuple[int, ...] = ()
    """Where games may start. Empty for anywhere."""
    roles: tuple[int, ...] = ()
    """Who may play. Empty for anyone."""
    level: str = DEFAULT_LEVEL
    move_time: int = 180
    x_face: str = "❌"
    o_face: str = "⭕"
    colour: int = 0x5865F2
    language: str | None = None
    """None follows the server's own language."""
    open_games: int = 10

    def __post_init__(self) -> None:
        if len({_likeness(face) for face in (self.x_face, self.o_face, FREE_FACE)}) < 3:
            raise Refusal("same_marks", free=FREE_FACE)
        if max(len(self.channels), len(self.roles)) > MAX_ALLOWED:
            raise Refusal("too_many_allowed", most=MAX_ALLOWED)


def standard_emoji(typed: str) -> str:
    """The one emoji that `typed` is, or names as in `:cat:`."""
    found = emoji.emojize(typed, language="alias")
    details = emoji.EMOJI_DATA.get(found)
    if details is None or details["status"] == emoji.STATUS["component"]:
        raise Refusal("bad_mark")
    return emoji.emojize(details["en"])  # Fully qualified, as Discord wants it.


def _likeness(face: str) -> str:
    """A custom emoji is known by its ID, whatever it is called."""
    return face.rpartition(":")[2]
