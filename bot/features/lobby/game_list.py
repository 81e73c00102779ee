"""What `/ttt games` and its buttons do."""

import asyncio
from dataclasses import dataclass, replace
from functools import cache, partial

from bot.boards.repost import Reposts
from bot.boards.updater import Boards
from bot.chat.parts import View
from bot.chat.people import mention
from bot.chat.reply import Reply
from bot.clock import Clock
from bot.errors import OutdatedList, Refusal
from bot.features import Feature
from bot.features.lobby import channels
from bot.features.lobby.matching import Matching
from bot.features.lobby.views import (
    ROOM,
    Cost,
    ServerGames,
    confirm_leave_view,
    cost_of,
    my_games_view,
    server_games_view,
)
from bot.games.names import Names
from bot.games.notices import Notices
from bot.games.showing import in_calendar_time
from bot.games.store import Games
from bot.games.turns import Turns
from bot.paging import page_of


@dataclass(frozen=True)
class GameList:
    """Lets a person find, leave or bring down a game of their own, and join or watch another."""

    _games: Games
    _turns: Turns
    _notices: Notices
    _boards: Boards
    _reposts: Reposts
    _matching: Matching
    _names: Names
    _clock: Clock
    _everyone: Feature

    async def show(self, reply: Reply) -> View:
        return await self._view(reply, 0)

    async def turn_page(self, reply: Reply, _: int, __: int, page: int) -> View:
        return await self._view(reply, page)

    async def ask_leave(self, reply: Reply, game_id: int, page: int, _: int) -> View:
        game = await self._games.get(game_id)
        left = game.left(reply.user_id, beaten=await self._turns.is_beaten(game))
        if game.ending and not game.damaged:
            await reply.update(await self._view(reply, page))
            raise OutdatedList
        return confirm_leave_view(reply.t, game, cost_of(left), page)

    async def leave(self, reply: Reply, game_id: int, page: int, cost: int) -> None:
        """It never costs more, or other, than the question said."""
        game = await self._games.get(game_id)
        try:
            game = await self._turns.leave(game, reply.user_id, lambda left: cost_of(left) == cost)
        except OutdatedList:
            await reply.update(await self._view(reply, page))
            raise
        done = reply.t(f"left.{Cost(cost).name.lower()}", link=game.link)
        await reply.update(await self._view(reply, page, done))
        await self._boards.changed_elsewhere(reply, game)

    async def repost(self, reply: Reply, game_id: int, *_: int) -> None:
        game = await self._games.get(game_id)
        game.mark_of(reply.user_id)
        if not game.damaged and (game.ending or game.invited):
            await reply.update(await self.show(reply))
            raise OutdatedList
        await self._reposts.repost(reply, game)

    async def in_server(self, reply: Reply, _: int, __: int, page: int) -> View:
        return server_games_view(reply.t, await self._server_games(reply, page))

    async def join(self, reply: Reply, game_id: int, *_: int) -> None:
        game = await self._games.get(game_id)
        request, channel_id = await reply.caller.request(), game.post.channel_id
        if game.guild_id != reply.guild_id:
            raise Refusal("unknown_button")

        async def show_link() -> None:
            done = reply.t("ping.playing", player=mention(reply.t, reply.user_id), link=game.link)
            await reply.update(await self._view(reply, 0, done))

        try:
            if not channels.is_in_sight(reply, channel_id):
                raise OutdatedList
            parent_id = channels.parent_of(reply, channel_id)
            there = replace(request, channel_id=channel_id, parent_id=parent_id)
            await self._matching.join(reply, there, game.id, show_link)
        except OutdatedList:
            await reply.update(await self.show(reply))
            raise

    async def _server_games(self, reply: Reply, number: int) -> ServerGames | None:
        """None outside a server."""
        if not reply.guild_id:
            return None
        is_in_sight = cache(partial(channels.is_in_sight, reply))
        found = await self._games.to_join_or_watch(reply.user_id, reply.guild_id)
        ids = [game_id for game_id, channel_id in found if is_in_sight(channel_id)]
        page, skew = page_of(ids, number, ROOM), self._clock.skew()
        loaded = await asyncio.gather(*map(self._games.find, page.items))
        games = [in_calendar_time(game, skew) for game in loaded if game and not game.ending]
        people = (user_id for game in games for user_id in (game.x_id, game.o_id))
        return ServerGames(page.of(games), await self._names.of(reply.guild_id, people))

    async def _view(self, reply: Reply, page: int, done: str | None = None) -> View:
        """In a DM it lists the person's games in every server, and nobody else's."""
        user_id, skew = reply.user_id, self._clock.skew()
        games = await self._games.open_of(user_id, reply.guild_id or None)
        others = [
            entry for entries in self._everyone.in_game_list for entry in await entries(reply)
        ]
        shown = [in_calendar_time(game, skew) for game in games]
        notices = await self._notices.are_on(user_id)
        server = await self._server_games(reply, 0)
        return my_games_view(
            reply.t, user_id, shown, page, others, server, notices=notices, done=done
        )
