"""The two ways of saying no: to whoever runs the bot, and to someone on Discord."""

import re


class SetupError(Exception):
    """Something the operator must put right. The message is one line that names the fix."""


class StoreError(SetupError):
    """The database is locked, full, damaged or otherwise out of reach."""


class Collision(StoreError):
    """A write was undone to let another finish. Trying it again is safe."""


class DamagedLogError(SetupError):
    """The database is sound, but a log in it cannot be read."""


class Refusal(Exception):
    """A request that is turned down, as a catalogue key and the values for its text."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key = f"refused.{key}"
        self.values = values


class OutdatedList(Refusal):
    """A game has changed since it was listed, so its button no longer means what it said."""

    def __init__(self) -> None:
        super().__init__("list_outdated")


def hide_passwords(text: str) -> str:
    """An error about the proxy or the database may quote its URL, with the password in it."""
    return re.sub(r"(?<=://)[^/\s]+@", "[hidden]@", text)
