"""`/ttt leaderboard` and the buttons on its answer, and the titles in `/ttt stats`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from discord.app_commands import Range

from bot.chat.parts import View
from bot.chat.reply import Reply
from bot.chat.writing import check_may_write
from bot.errors import Refusal
from bot.features.ratings import views
from bot.features.ratings.leaders import Leaders
from bot.features.ratings.rankings import DUELS, KINDS, Rankings
from bot.features.ratings.roster import Roster
from bot.features.ratings.seasons import Seasons
from bot.games.access import Access
from bot.games.names import Names
from bot.i18n import Texts, texts_for
from engine.variants import BY_ID, BY_KEY, DEFAULT_VARIANT, AnyVariant

MOST_SEASONS = 100_000

Draw = Callable[[Reply, int, int, int, Texts | None], Awaitable[View]]
"""Gets a button's numbers, and the language to post in if the table is for all to see."""


@dataclass(frozen=True)
class Leaderboards:
    _seasons: Seasons
    _rankings: Rankings
    _leaders: Leaders
    _roster: Roster
    _names: Names
    _access: Access

    async def show(
        self,
        reply: Reply,
        board: str | None = None,
        season: Range[int, 1, MOST_SEASONS] | None = None,
        kind: str = DUELS,
    ) -> View:
        variant = BY_KEY[board] if board else DEFAULT_VARIANT
        if kind == DUELS:
            return await self.view(reply, season or 0, variant.id, 0)
        table = self._rankings.choose(kind, reply.guild_id, variant)
        if season:
            raise Refusal("no_seasons")
        if board and not table.ranking.per_board:
            raise Refusal("no_boards")
        return await self.ranking(reply, KINDS.index(kind), variant.id, 0)

    async def view(
        self, reply: Reply, season: int, variant_id: int, page: int, public: Texts | None = None
    ) -> View:
        """The table of duels. Season 0 is the present one."""
        guild_id, variant = reply.guild_id, _variant(variant_id)
        read = partial(self._seasons.leaderboard, guild_id, variant, season, page)
        board = await read()
        listed = partial(self._seasons.listed_from, guild_id, variant, board.page.number)
        if not board.is_closed and await self._roster.look_for_leavers(
            guild_id, listed, reply.user_id
        ):
            board = await read()
        names = await self._roster.names_of(guild_id, (each.user_id for each in board.page.items))
        kinds = None if public else self._rankings.kinds
        return views.leaderboard_view(public or reply.t, board, names, kinds)

    async def ranking(
        self, reply: Reply, kind_code: int, variant_id: int, page: int, public: Texts | None = None
    ) -> View:
        if kind_code >= len(KINDS):
            raise Refusal("unknown_button")
        guild_id = reply.guild_id
        table = self._rankings.choose(KINDS[kind_code], guild_id, _variant(variant_id))
        rows = await self._rankings.read(table)
        listed = partial(self._rankings.listed_from, table, rows, page)
        await self._roster.look_for_leavers(guild_id, listed, reply.user_id)
        entries = await self._rankings.page(table, rows, page)
        names = await self._roster.names_of(guild_id, (each.user_id for each in entries.items))
        kinds = None if public else self._rankings.kinds
        named = not await self._names.unnamed([reply.user_id])
        return views.ranking_view(public or reply.t, table, entries, names, kinds, is_named=named)

    async def share(self, draw: Draw, reply: Reply, which: int, variant_id: int, page: int) -> None:
        """In any channel, since outside those for games it recruits."""
        await self._access.check_player(request := await reply.caller.request())
        check_may_write(reply.interaction, "ttt leaderboard")
        view = await draw(reply, which, variant_id, page, texts_for(request.language))
        await reply.post(view, private=False)

    async def titles(self, reply: Reply, user_id: int) -> str | None:
        won = await self._leaders.seasons_won(reply.guild_id, user_id)
        led = await self._leaders.boards_led(reply.guild_id, user_id)
        return views.titles_line(reply.t, won, led)


def _variant(variant_id: int) -> AnyVariant:
    if variant_id not in BY_ID:
        raise Refusal("unknown_button")
    return BY_ID[variant_id]
