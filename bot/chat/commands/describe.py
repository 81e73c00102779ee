"""Command descriptions and choices, from the catalogues."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import discord
from discord import app_commands

from bot.i18n import ENGLISH, texts_for
from engine.variants import VARIANTS

T = TypeVar("T")
Value = TypeVar("Value", str, int)

BOARDS = [app_commands.Choice(name=variant.name, value=variant.key) for variant in VARIANTS]


class Translator(app_commands.Translator):
    """Gives discord.py each description in each language, when the commands are uploaded."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        texts, key = texts_for(locale.value), string.extras.get("key")
        return texts(key) if key and texts.language != ENGLISH else None


def text(key: str) -> app_commands.locale_str:
    return app_commands.locale_str(texts_for(ENGLISH)(key), key=key)


def about(command: str) -> app_commands.locale_str:
    return text(f"command.{command}.description")


def options(command: str) -> Callable[[T], T]:
    """Describe every option that the catalogue lists under the command."""
    prefix = f"command.{command}."
    keys = (key for key in texts_for(ENGLISH).entries if key.startswith(prefix))
    described = {key.removeprefix(prefix): text(key) for key in keys}
    del described["description"]
    return app_commands.describe(**described)


def choices(section: str, values: Iterable[Value]) -> list[app_commands.Choice[Value]]:
    return [app_commands.Choice(name=text(f"{section}.{value}"), value=value) for value in values]
