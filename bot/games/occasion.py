"""One turn of something that an admin has put on a server's schedule."""

from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.games.guilds import GuildSettings
from engine.variants import AnyVariant


class Period(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"


class Occasion(NamedTuple):
    guild_id: int
    channel_id: int
    at: int
    """The moment that it is for, which is the same at each try. A weekly one is days ahead."""
    zone: ZoneInfo
    language: str
    settings: GuildSettings
    """The server's, with the schedule's clock as its `move_time`."""
    variant: AnyVariant


class NotYetError(Exception):
    """Something is in an occasion's way. It is tried again later, until it is stale."""
