"""What leads from a finished game to today's puzzle."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass

from bot.boards.view import Extras, Tip
from bot.chat.parts import ButtonId
from bot.errors import StoreError
from bot.features.puzzles.daily.service import DailyPuzzles
from bot.features.puzzles.daily.views import OPEN
from bot.games.game import Game
from bot.i18n import Texts


@dataclass(frozen=True)
class Pointer:
    """It does not say which player has yet to try the puzzle, and its button names no day."""

    _puzzles: DailyPuzzles

    def extras(self, t: Texts, game: Game) -> Awaitable[Extras | None] | None:
        return self._unless_tried(t, game) if game.has_result else None

    async def _unless_tried(self, t: Texts, game: Game) -> Extras | None:
        with suppress(StoreError):  # The result must be shown all the same.
            if not await self._puzzles.have_tried(filter(None, (game.x_id, game.o_id))):
                label = t("button.todays")
                tip = Tip(ButtonId(OPEN).button(label), f"-# 🧩 {label}: `/ttt puzzle`")
                return Extras(tip=tip)
        return None
