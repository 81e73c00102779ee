"""Button IDs. Old messages stay in chat for years, so this format can grow but never change."""

import re
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import NamedTuple, Self

import discord

from bot.chat.views.parts import BUTTON, Component
from bot.errors import Refusal

_ID = re.compile(r"ttt:1:([a-z]+):([0-9]{1,19}):([0-9]{1,19}):([0-9]{1,6})")
_LARGEST = 2**63 - 1
"""The database holds no larger number."""


class Action(StrEnum):
    """What a button does. Each one needs a handler, which `ButtonRouter` holds."""

    CELL = "cell"
    PICK = "pick"
    UNPICK = "unpick"
    RESIGN = "resign"
    ASK_RESIGN = "askresign"
    CONFIRM_RESIGN = "confirmresign"
    PLAY_ON = "playon"
    PLAY = "play"
    REMATCH = "rematch"
    WHY = "why"
    HINT = "hint"
    REVIEW = "review"
    FIGURES = "figures"
    REVIEW_STEP = "step"
    ACCEPT = "accept"
    DECLINE = "decline"
    CANCEL = "cancel"
    DRAW = "draw"

    LEAVE = "leave"
    REPOST = "repost"
    MY_GAMES = "mygames"
    NOTICES = "notices"
    HISTORY = "history"
    REPLAY = "replay"
    SHARE_REPLAY = "sharereplay"
    LEADERS = "leaders"
    SHARE_LEADERS = "shareleaders"
    ERASE = "erase"
    ERASED = "erased"
    KEEP = "keep"

    SHARE_APPRENTICE = "shareapprentice"
    ASK_RESET = "askreset"
    RESET = "reset"
    SHOW_APPRENTICE = "apprentice"

    PUZZLE = "puzzle"
    PUZZLE_CELL = "puzzlecell"
    PUZZLE_PICK = "puzzlepick"
    PUZZLE_UNPICK = "puzzleunpick"
    SHARE_PUZZLE = "sharepuzzle"

    ENTER = "enter"
    WITHDRAW = "withdraw"
    OPEN_GAME = "opengame"
    STANDINGS = "standings"
    REPOST_TOURNAMENT = "reposttournament"
    MANAGE = "manage"
    START_NOW = "startnow"
    ASK_CALL_OFF = "askcalloff"
    CALL_OFF = "calloff"

    CLOSE_SEASON = "closeseason"
    MEMBER = "member"
    ASK_ACT = "askact"
    ACT = "act"
    END = "end"
    END_INVITATION = "endinvitation"
    GAMES = "games"


class Listed(IntEnum):
    """What a list said of the game beside a Leave button. It is that button's value."""

    UNSAID = 0
    """Older lists, which promised that only leaving a duel costs a loss, have this."""
    AS_INVITATION = 1
    AS_GAME = 2


_ACTIONS = set(Action)


class ButtonId(NamedTuple):
    """What a button stands for: `ttt:1:<action>:<subject>:<step>:<value>`."""

    action: Action
    subject: int
    """This is the game, the tournament, the puzzle's day, the season, or 0."""
    step: int = 0
    """This is the number of marks on the board in question, or else a variant or a member."""
    value: int = 0
    """This is the cell, the small board, the page, or the code of what was chosen."""

    @classmethod
    def parse(cls, custom_id: str) -> Self:
        found = _ID.fullmatch(custom_id)
        if not found or found[1] not in _ACTIONS or max(map(int, found.groups()[1:])) > _LARGEST:
            raise Refusal("unknown_button")
        return cls(Action(found[1]), int(found[2]), int(found[3]), int(found[4]))

    def button(
        self,
        label: str | None = None,
        *,
        emoji: str | None = None,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
        disabled: bool = False,
    ) -> Component:
        return {
            "type": BUTTON,
            "custom_id": f"ttt:1:{self.action}:{self.subject}:{self.step}:{self.value}",
            "style": style.value,
            "disabled": disabled,
            **({"emoji": _emoji(emoji)} if emoji else {"label": label}),
        }


@lru_cache(maxsize=1024)
def _emoji(face: str) -> object:
    return discord.PartialEmoji.from_str(face).to_dict()
