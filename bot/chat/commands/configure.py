"""Turning the options of `/ttt-admin settings` into a server's settings."""

import re
from dataclasses import replace
from typing import Any

import discord

from bot.domain.guild_settings import GuildSettings
from bot.errors import Refusal

RESETS = ("channels", "roles", "marks", "everything")
AUTOMATIC = "auto"


def checked_colour(typed: str) -> int:
    found = re.fullmatch(r"(?:#|0x)?([0-9a-f]{6}|[0-9a-f]{3})", typed.strip().lower())
    if found is None:
        raise Refusal("bad_colour")
    return discord.Colour.from_str(f"#{found[1]}").value


def changed(
    settings: GuildSettings,
    reset: str | None,
    channel: int | None,
    role: int | None,
    values: dict[str, Any],
) -> GuildSettings:
    """`reset` comes first. `channel` and `role` toggle. Of `values`, None means no change."""
    plain = GuildSettings()
    settings = plain if reset == "everything" else settings
    changes: dict[str, Any] = {
        "channels": _toggled(() if reset == "channels" else settings.channels, channel),
        "roles": _toggled(() if reset == "roles" else settings.roles, role),
    }
    if reset == "marks":
        changes.update(x_face=plain.x_face, o_face=plain.o_face)
    changes.update((name, value) for name, value in values.items() if value is not None)
    if changes.get("language") == AUTOMATIC:
        changes["language"] = None
    return replace(settings, **changes)


def _toggled(allowed: tuple[int, ...], item: int | None) -> tuple[int, ...]:
    return allowed if item is None else tuple(sorted(set(allowed) ^ {item}))
