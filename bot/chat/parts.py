"""What every message is made of.

Components are written as the JSON that Discord takes. Building a board from discord.py's item
objects costs more than choosing the AI's move. A test holds this JSON equal to what they write.
"""

import io
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Self

import discord
from discord import ComponentType, ui

from bot.errors import Refusal
from bot.games.guilds import GuildSettings
from bot.i18n import Texts
from bot.i18n.direction import runs_right_to_left, with_figures_in_order
from bot.paging import Page

Component = dict[str, Any]

PICTURE = "board.png"
"""A message has one file at most, so every still picture has this name."""
LONGEST_DESCRIPTION = 1024
MOST_OPTIONS = 25

ACTION_ROW = ComponentType.action_row.value
BUTTON = ComponentType.button.value
CONTAINER = ComponentType.container.value
FILE = ComponentType.file.value
MEDIA_GALLERY = ComponentType.media_gallery.value
SECTION = ComponentType.section.value
TEXT_DISPLAY = ComponentType.text_display.value


class Drawing(Component):
    """A part of a card that is sent as a picture wherever that is allowed, and else as this text.

    A card has one at most, and then no other file.
    """

    def __init__(self, text: str, paint: Callable[[], bytes], description: str) -> None:
        super().__init__(_text(text))
        self.paint = paint
        self.description = description[:LONGEST_DESCRIPTION]


class View(ui.LayoutView):
    """A Components V2 message, which holds no state."""

    def __init__(self, *components: Component, drawing: Drawing | None = None) -> None:
        super().__init__(timeout=None)
        self._components = list(components)
        self.drawing = drawing
        self.file: tuple[bytes, str] | None = None
        # discord.py keeps any view that is still running. Clicks reach us through
        # `on_interaction` instead, and the button's ID says all there is to know.
        self.stop()

    def with_file(self, content: bytes, name: str = PICTURE) -> Self:
        self.file = content, name
        return self

    def with_picture(self, png: bytes) -> "View":
        """A copy of a card, in which this stands in the place of its drawing."""
        assert self.drawing
        (box,), shown = self._components, picture(self.drawing.description)
        parts = [shown if part is self.drawing else part for part in box["components"]]
        return View({**box, "components": parts}).with_file(png)

    def files(self) -> list[discord.File]:
        """A request uses its files up, so each try needs its own.

        An edit must pass them as `attachments` even if there are none, or the old ones stay.
        """
        return [discord.File(io.BytesIO(self.file[0]), self.file[1])] if self.file else []

    def to_components(self) -> list[Component]:
        return self._components

    def has_components_v2(self) -> bool:
        return True


def card(*parts: str | Component, colour: int = GuildSettings.colour) -> View:
    components = [_text(part) if isinstance(part, str) else part for part in parts]
    box = {"type": CONTAINER, "accent_color": colour, "components": components}
    return View(box, drawing=next((part for part in parts if isinstance(part, Drawing)), None))


def row(*buttons: Component) -> Component:
    return {"type": ACTION_ROW, "components": list(buttons)}


def question(text: str, yes: Component, no: Component, *, yes_first: bool = False) -> View:
    """What is asked before anything that costs a game, points or data.

    The second half of a double tap must not land on Yes. So Yes comes second, which suits an asking
    button that is first in its row. For any other, pass `yes_first`.
    """
    yes = {**yes, "style": discord.ButtonStyle.danger.value}
    return card(text, row(yes, no) if yes_first else row(no, yes))


def beside(text: str, button: Component) -> Component:
    return {"type": SECTION, "components": [_text(text)], "accessory": button}


def download(name: str) -> Component:
    return {"type": FILE, "file": {"url": f"attachment://{name}"}}


def picture(description: str, name: str = PICTURE) -> Component:
    media = {"url": f"attachment://{name}"}
    return {"type": MEDIA_GALLERY, "items": [{"media": media, "description": description}]}


def _text(content: str) -> Component:
    if runs_right_to_left(content):
        content = with_figures_in_order(content)
    return {"type": TEXT_DISPLAY, "content": content}


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


_ID = re.compile(r"ttt:1:([a-z]+):([0-9]{1,19}):([0-9]{1,19}):([0-9]{1,6})")
_LARGEST = 2**63 - 1
"""The database holds no larger number."""


class ButtonId(NamedTuple):
    """What a button stands for: `ttt:1:<action>:<subject>:<context>:<value>`.

    Old messages stay in chat for years, so this format and its actions can grow but never change.
    The action chooses the handler, which gets the three numbers and names them for itself.
    """

    action: str
    subject: int = 0
    """What it acts on, such as a game."""
    context: int = 0
    """What the message was showing, such as the number of marks on its board."""
    value: int = 0
    """What was chosen, such as a cell or a page."""

    @classmethod
    def parse(cls, custom_id: str) -> Self:
        found = _ID.fullmatch(custom_id)
        if not found or max(map(int, found.groups()[1:])) > _LARGEST:
            raise Refusal("unknown_button")
        return cls(found[1], int(found[2]), int(found[3]), int(found[4]))

    @property
    def custom_id(self) -> str:
        return f"ttt:1:{self.action}:{self.subject}:{self.context}:{self.value}"

    def select(
        self, options: Iterable[tuple[object, str]], chosen: object, placeholder: str | None = None
    ) -> Component:
        """A row with a menu of values and their labels. Its handler reads `Reply.chosen`."""
        listed = [
            discord.SelectOption(label=label, value=str(value), default=value == chosen)
            for value, label in options
        ]
        menu = ui.Select[View](custom_id=self.custom_id, options=listed, placeholder=placeholder)
        return row(dict(menu.to_component_dict()))

    def channel_select(self, placeholder: str, chosen: int | None) -> Component:
        kinds = [discord.ChannelType.text, discord.ChannelType.news]
        menu = ui.ChannelSelect[View](
            custom_id=self.custom_id, placeholder=placeholder, channel_types=kinds
        )
        menu.default_values = [discord.Object(chosen)] if chosen else []
        return row(dict(menu.to_component_dict()))

    def role_select(self, placeholder: str, chosen: int | None) -> Component:
        """It may be emptied."""
        menu = ui.RoleSelect[View](custom_id=self.custom_id, placeholder=placeholder, min_values=0)
        menu.default_values = [discord.Object(chosen)] if chosen else []
        return row(dict(menu.to_component_dict()))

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
            "custom_id": self.custom_id,
            "style": style.value,
            "disabled": disabled,
            **({"emoji": _emoji(emoji)} if emoji else {"label": label}),
        }


def pager(t: Texts, page: Page[Any], turn: ButtonId) -> list[str | Component]:
    """Previous and Next are each `turn`, with a page as its value."""
    if page.last == 0:
        return []
    back = turn._replace(value=max(page.number - 1, 0))
    forward = turn._replace(value=min(page.number + 1, page.last))
    return [
        "-# " + t("list.page", page=page.number + 1, pages=page.last + 1),
        row(
            back.button(t("button.previous"), disabled=page.number == 0),
            forward.button(t("button.next"), disabled=page.number == page.last),
        ),
    ]


@lru_cache(maxsize=1024)
def _emoji(face: str) -> object:
    return discord.PartialEmoji.from_str(face).to_dict()
