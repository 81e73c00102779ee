"""The ways in which a request to Discord can fail."""

import aiohttp
import discord

from bot.errors import hide_passwords

UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)
"""A request to Discord can fail with any of these. TimeoutError is an OSError."""
RESET = (aiohttp.ClientConnectionError, ConnectionError)

REQUEST_TIMEOUT = 10
"""This is less than the shortest time for a move, so a hung edit is known before a clock ends."""
LONGEST_ERROR = 300

# These are Discord's error codes.
UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
TOKEN_EXPIRED = (10015, 10062, 50027)
TOO_MANY_EDITS = 30046
DMS_TOO_FAST = 40003
ALREADY_ACKNOWLEDGED = 40060
NO_ACCESS = 50001
INVALID_FORM = 50035
THREAD_CLOSED = (50083, 160005)
ENTRY_POINT_NEEDED = 50240
ALREADY_HAS_THREAD = 160004


class NoAnswerError(TimeoutError):
    """Discord did not answer in time, so it may yet do what was asked."""


class DmMustWaitError(OSError):
    """The bot has sent as many DMs as it may for now. Like a failed request, it is tried again."""


def code_of(error: BaseException) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


def will_pass(error: BaseException) -> bool:
    """Whether the same request is worth sending again later."""
    if not isinstance(error, discord.HTTPException):
        return True
    return (
        error.status == 429 or error.status >= 500 or error.code in (TOO_MANY_EDITS, DMS_TOO_FAST)
    )


def may_be_the_files_fault(error: BaseException) -> bool:
    """Discord has many ways to refuse an upload, so this lists what is known to be none of them."""
    out_of_reach = (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, NO_ACCESS, *TOKEN_EXPIRED, *THREAD_CLOSED)
    return not will_pass(error) and code_of(error) not in out_of_reach


def brief(error: BaseException) -> str:
    """One line. An error from Discord's edge network holds a whole web page."""
    if isinstance(error, discord.HTTPException) and error.text.lstrip().startswith("<"):
        return f"HTTP {error.status}"
    return hide_passwords(" ".join(str(error).split()))[:LONGEST_ERROR] or type(error).__name__
