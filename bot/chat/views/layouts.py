"""Which layout each variant has."""

from bot.chat.views.cells import Layout
from bot.chat.views.ultimate import UltimateLayout
from engine.variants import AnyVariant
from engine.variants.ultimate import Ultimate

_SQUARE = Layout()
_OWN: dict[int, Layout] = {Ultimate.id: UltimateLayout()}


def layout_of(variant: AnyVariant) -> Layout:
    return _OWN.get(variant.id, _SQUARE)
