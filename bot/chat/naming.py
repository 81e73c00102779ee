"""The button with which people keep their name out of lists, or put it back."""

from dataclasses import dataclass

from bot.chat.parts import ButtonId, Component, card, row
from bot.chat.reply import Reply
from bot.games.names import Names
from bot.i18n import Texts

NAMING = "naming"


def naming_button(t: Texts, *, is_named: bool, in_place: bool = False) -> Component:
    """Its value is what it sets the wish to, so that a second press cannot undo the first."""
    label = t("button.hide_name" if is_named else "button.show_name")
    return ButtonId(NAMING, context=int(in_place), value=int(not is_named)).button(label)


@dataclass(frozen=True)
class Naming:
    _names: Names

    async def choose(self, reply: Reply, _: int, in_place: int, named: int) -> None:
        """It asks no guard: a barred member may have this wish too."""
        await self._names.choose(reply.user_id, named=bool(named))
        undo = naming_button(reply.t, is_named=bool(named), in_place=True)
        view = card(reply.t("naming.shown" if named else "naming.hidden"), row(undo))
        await (reply.show if in_place else reply.post)(view)
