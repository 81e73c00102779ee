"""How a feature declares its commands and buttons, and how each reaches its handler.

A handler answers through its `Reply`, or gives a `View`. That is then posted privately for a
command, and takes the place of the clicked message for a button.
"""

import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, Concatenate, TypeVar

import discord
from discord import app_commands

from bot.chat.parts import ButtonId, View
from bot.chat.reply import Reply
from bot.chat.runner import InteractionRunner
from bot.clock import HOUR
from bot.errors import Refusal
from bot.games.clock import CLOCKS
from bot.games.levels import LEVELS
from bot.i18n import ENGLISH, texts_for
from engine.variants import VARIANTS

ADMIN_GROUP = "ttt-admin"
DOUBLE_TAP, SHARED_FOR = 3, HOUR
"""For `Button.once_in`: of one that starts something, and of Post here."""
logger = logging.getLogger(__name__)

Value = TypeVar("Value", str, int)
ButtonHandler = Callable[[Reply, int, int, int], Awaitable[View | None]]
"""It gets the three numbers of a `ButtonId`."""


@dataclass(frozen=True)
class Command:
    """The catalogue describes it and its options, under `command.<its last word>`."""

    name: str
    """Such as "ttt stats". One under "ttt-admin" is refused to all but admins."""
    handler: Callable[Concatenate[Reply, ...], Awaitable[View | None]]
    """Its parameters after the reply are the command's options, annotated as for discord.py."""
    choices: Mapping[str, list[app_commands.Choice[Any]]] = field(default_factory=dict)
    """By option. `board`, `clock` and `level` have usual ones, which these replace."""
    public: bool = False
    """Whether its answer is usually for all to see. A slow one must say so in advance."""


@dataclass(frozen=True)
class Button:
    action: str
    handler: ButtonHandler
    admin: bool = False
    """It is refused to all but admins."""
    free: bool = False
    """It races a deadline, so a person's limit on commands never refuses it."""
    cost: float = 1
    """How many commands a press counts as. One that is pressed many times in a row costs less."""
    once_in: int = 0
    """It posts in public, so a person's second press within this many seconds is refused."""


class Router:
    """Knows the handler of each command and action. It keeps nothing about any one message."""

    def __init__(
        self, runner: InteractionRunner, commands: Sequence[Command], buttons: Sequence[Button]
    ) -> None:
        self.runner = runner
        self._buttons: dict[str, Button] = {}
        for button in buttons:
            self.add(button)
        self.slash_commands: list[app_commands.Command[Any, ..., None] | app_commands.Group] = []
        groups = {
            "ttt": app_commands.Group(name="ttt", description=_text("ttt")),
            ADMIN_GROUP: _admin_group(),
        }
        for command in commands:
            group, _, name = command.name.rpartition(" ")
            add = groups[group].add_command if group else self.slash_commands.append
            add(self._slash_command(name, command, admin=group == ADMIN_GROUP))
        self.slash_commands += groups.values()

    def add(self, button: Button) -> None:
        assert button.action not in self._buttons, f"Two buttons have the action {button.action}"
        self._buttons[button.action] = button

    async def click(self, reply: Reply) -> None:
        action, subject, context, value = ButtonId.parse(reply.interaction.custom_id or "")
        if not (button := self._buttons.get(action)):
            raise Refusal("unknown_button")
        if not button.free:
            self.runner.limits.charge(reply.user_id, button.cost)
        if button.admin:
            reply.caller.check_admin()
        message = reply.interaction.message
        press = reply.user_id, message and message.id, reply.interaction.custom_id
        with self.runner.limits.once(press, button.once_in) if button.once_in else nullcontext():
            if view := await button.handler(reply, subject, context, value):
                await reply.update(view)

    async def outdated_command(self, interaction: discord.Interaction, error: Exception) -> None:
        """discord.py cannot match a command if Discord's copy of it is out of date."""
        logger.warning("Could not run a command: %s", error)
        await self.runner.serve(interaction, lambda reply: reply.tell("refused.unknown_command"))

    def _slash_command(
        self, name: str, command: Command, *, admin: bool
    ) -> app_commands.Command[Any, ..., None]:
        async def callback(interaction: discord.Interaction, **options: object) -> None:
            async def answer(reply: Reply) -> None:
                self.runner.limits.charge(reply.user_id)
                if admin:
                    reply.caller.check_admin()
                if view := await command.handler(reply, **options):
                    await reply.post(view)

            await self.runner.serve(interaction, answer, private=not command.public)

        # discord.py reads a command's options from the signature of its callback.
        callback.__dict__["__signature__"] = parameters = signature(command.handler)
        _, *options = parameters.parameters
        app_commands.describe(**{option: _text(name, option) for option in options})(callback)
        usual = {option: _USUAL_CHOICES[option] for option in options if option in _USUAL_CHOICES}
        app_commands.choices(**{**usual, **command.choices})(callback)
        return app_commands.Command(name=name, description=_text(name), callback=callback)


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


def choices(section: str, values: Iterable[Value]) -> list[app_commands.Choice[Value]]:
    return [app_commands.Choice(name=_translated(f"{section}.{v}"), value=v) for v in values]


def _admin_group() -> app_commands.Group:
    return app_commands.Group(
        name=ADMIN_GROUP,
        description=_text("admin"),
        default_permissions=discord.Permissions(manage_guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=False, private_channel=False
        ),
    )


def _text(command: str, part: str = "description") -> app_commands.locale_str:
    return _translated(f"command.{command}.{part}")


def _translated(key: str) -> app_commands.locale_str:
    return app_commands.locale_str(texts_for(ENGLISH)(key), key=key)


_USUAL_CHOICES: dict[str, list[app_commands.Choice[Any]]] = {
    "board": [app_commands.Choice(name=variant.name, value=variant.key) for variant in VARIANTS],
    "clock": choices("clock", CLOCKS),
    "level": choices("level", LEVELS),
}
