"""What every message is made of.

Components are written as the JSON that Discord takes. Building a board from discord.py's item
objects costs more than choosing the AI's move.
"""

from typing import Any

from discord import ui

from bot.server import ServerSettings

Component = dict[str, Any]


class View(ui.LayoutView):
    """A Components V2 message, which holds no state."""

    def __init__(self, *components: Component) -> None:
        super().__init__(timeout=None)
        self._components = list(components)
        # discord.py keeps any view that is still running. Clicks reach us through
        # `on_interaction` instead, and the button's ID says all there is to know.
        self.stop()

    def to_components(self) -> list[Component]:
        return self._components

    def has_components_v2(self) -> bool:
        return True


def card(*parts: str | Component, colour: int = ServerSettings.colour) -> View:
    components = [_text(part) if isinstance(part, str) else part for part in parts]
    return View({"type": 17, "accent_color": colour, "components": components})


def row(*buttons: Component) -> Component:
    return {"type": 1, "components": list(buttons)}


def beside(text: str, button: Component) -> Component:
    return {"type": 9, "components": [_text(text)], "accessory": button}


def picture(file_name: str, description: str) -> Component:
    media = {"url": f"attachment://{file_name}"}
    return {"type": 12, "items": [{"media": media, "description": description}]}


def _text(content: str) -> Component:
    return {"type": 10, "content": content}


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def board_name(size: int) -> str:
    return f"{size}×{size}"
