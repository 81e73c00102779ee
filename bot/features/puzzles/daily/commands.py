"""What `/ttt puzzle` and the buttons on its answer do."""

from dataclasses import dataclass

from bot.chat.reply import Reply
from bot.chat.writing import check_may_write
from bot.errors import Refusal
from bot.features.puzzles.commands import Sheets
from bot.features.puzzles.daily.service import DailyPuzzles
from bot.features.puzzles.daily.views import daily_sheet, record_text, shared_result_view
from bot.features.puzzles.service import Move, Pick
from bot.i18n import texts_for


@dataclass(frozen=True)
class DailyCommands:
    """Its buttons name only the day, so each acts on the attempt of whoever clicks."""

    _puzzles: DailyPuzzles
    _sheets: Sheets

    async def show(self, reply: Reply) -> None:
        await self.open(reply, 0)

    async def open(self, reply: Reply, day: int, *_: int) -> None:
        """Day 0 stands for today. So does one that is not open, as on an old daily post."""
        request, is_open = await reply.caller.request(), day in self._puzzles.open_days
        shown = await self._puzzles.open(request, day if is_open else self._puzzles.today)
        sheet = daily_sheet(reply.t, shown, instead=day not in (0, shown.day))
        await self._sheets.send(reply, request, sheet, reply.post)

    async def play(self, reply: Reply, day: int, click: Move | Pick) -> None:
        request = await reply.caller.request()
        shown = await self._puzzles.play(request, day, click)
        await self._sheets.send(reply, request, daily_sheet(reply.t, shown), reply.show)

    async def share(self, reply: Reply, day: int, *_: int) -> None:
        """Also outside the channels for games, where it may bring new players."""
        request = await reply.caller.request()
        shown = await self._puzzles.open(request, day)
        if not shown.attempt.is_over:
            raise Refusal("not_over")
        check_may_write(reply.interaction, "ttt puzzle")
        t, colour = texts_for(request.language), request.settings.colour
        await reply.post(shared_result_view(t, shown, reply.user_id, colour), private=False)

    async def record(self, reply: Reply, user_id: int) -> str | None:
        own = user_id == reply.user_id
        return record_text(reply.t, await self._puzzles.record(user_id, reply.guild_id, own=own))
