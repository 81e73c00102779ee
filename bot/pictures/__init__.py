"""PNG pictures. They hold numbers and no words, so they suit every language.

Pillow takes 4 MB, which plain 3×3 play never needs. So write `pictures.NAME` inside the job that a
`Painter` runs: the first use then loads it, off the event loop.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.pictures.boards import decision_picture, move_picture, replay_gif
    from bot.pictures.canvas import short
    from bot.pictures.charts import Chart
    from bot.pictures.live import live_picture

__all__ = ["Chart", "decision_picture", "live_picture", "move_picture", "replay_gif", "short"]
_MODULE_OF = {
    "Chart": "charts",
    "decision_picture": "boards",
    "live_picture": "live",
    "move_picture": "boards",
    "replay_gif": "boards",
    "short": "canvas",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
