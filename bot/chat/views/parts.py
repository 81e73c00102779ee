"""What every message is made of."""

from discord import ui

from bot.server import ServerSettings

View = ui.LayoutView


def card(*parts: str | ui.Item[View], colour: int = ServerSettings.colour) -> View:
    """A Components V2 message."""
    items = (ui.TextDisplay[View](part) if isinstance(part, str) else part for part in parts)
    view = View(timeout=None)
    view.add_item(ui.Container(*items, accent_colour=colour))
    # discord.py keeps any view that is still running. Ours hold no state: clicks arrive through
    # `on_interaction`, and the button's ID says all there is to know.
    view.stop()
    return view


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def board_name(size: int) -> str:
    return f"{size}×{size}"
