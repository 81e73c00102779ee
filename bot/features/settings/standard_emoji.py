"""A script that reads a text and writes the emoji that it stands for, both as JSON.

It runs in a process of its own, because these two libraries would hold 14 MB of the bot's memory
for ever, for the sake of one option that is seldom used.
"""

import json
import re

import dismoji
import emoji

_REGIONAL_LETTER = re.compile("[\U0001f1e6-\U0001f1ff]")
"""Discord counts 🇦 to 🇿 as emoji on their own, though Unicode does so only in pairs."""


def standard(typed: str) -> str | None:
    """The one emoji that `typed` is, or names in Discord's way or Unicode's, as in `:cat:`."""
    found = emoji.emojize(dismoji.emojize(typed), language="alias")
    if _REGIONAL_LETTER.fullmatch(found):
        return found
    details = emoji.EMOJI_DATA.get(found)
    if details is None or details["status"] == emoji.STATUS["component"]:
        return None
    return emoji.emojize(details["en"])  # Discord wants the fully qualified form.


if __name__ == "__main__":
    print(json.dumps(standard(json.loads(input()))))
