"""The page of reward roles, and the sentences that say what stands in a role's way."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import discord

from bot.chat.parts import ButtonId, Component, View, card, lines, row
from bot.chat.people import KnownNames, listed
from bot.features.rewards.roles import channels_ruled_by, is_automatic, powers_of
from bot.i18n import Texts

OPEN, CHOOSE = "rewards", "reward"
MOST_LISTED = 3
_IN_SETTINGS = {"manage_guild": "manage_server", "moderate_members": "timeout_members"}
"""Where Discord's settings differ from discord.py's name."""


class Entry(NamedTuple):
    title: str
    role_id: int | None
    holders: Collection[int]


def number_of(title: str) -> int:
    """For its menu's ID, which must mean the same after a release that adds a title."""
    return crc32(title.encode())


def open_button(t: Texts) -> Component:
    return ButtonId(OPEN).button(t("rewards.title"))


def page_view(t: Texts, entries: Sequence[Entry], names: KnownNames, notes: Sequence[str]) -> View:
    parts: list[str | Component] = [lines(f"### {t('rewards.title')}", t("rewards.intro"))]
    parts += notes[:MOST_LISTED]
    for title, role_id, holders in entries:
        held_by = _some(listed(t, user_id, names) for user_id in sorted(holders))
        parts += [
            f"**{t(f'title.{title}')}** · {held_by or t('rewards.vacant')}",
            ButtonId(CHOOSE, number_of(title)).role_select(t("rewards.no_role"), role_id),
        ]
    return card(*parts, row(ButtonId("schedule").button(t("button.back"))))


def status_line(t: Texts, trouble: str) -> str:
    return lines(f"⚠️ {trouble}", f"-# `/ttt-admin schedule` · {t('rewards.title')}")


def why_unfit(t: Texts, role: discord.Role) -> str | None:
    if is_automatic(role):
        return t("rewards.automatic", role="@everyone" if role.is_default() else role.mention)
    powers = powers_of(role)
    names = [_IN_SETTINGS.get(name, name) for name, is_set in powers if is_set]
    found = [name.replace("_", " ").title() for name in names]
    found += [f"<#{channel_id}>" for channel_id in channels_ruled_by(role)]
    if found or powers.value:  # discord.py has no name for a permission that is newer than itself.
        return t("rewards.powerful", role=role.mention, names=_some(found) or hex(powers.value))
    return None


def _some(names: Iterable[str]) -> str:
    everyone = list(names)
    rest = len(everyone) - MOST_LISTED
    return ", ".join(everyone[:MOST_LISTED]) + (f" (+{rest})" if rest > 0 else "")
