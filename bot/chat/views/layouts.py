"""Which layout each variant has."""

from bot.chat.views.cells import Layout
from bot.chat.views.ultimate import UltimateLayout
from bot.domain.game import Game
from engine.variants.ultimate import Ultimate

_SQUARE = Layout()
_OWN: dict[int, Layout] = {Ultimate.id: UltimateLayout()}


def layout_of(game: Game) -> Layout:
    return _OWN.get(game.variant_id, _SQUARE)
