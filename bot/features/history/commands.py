"""What the commands and buttons about finished games do."""

from dataclasses import dataclass

import discord

from bot import pictures
from bot.chat.parts import View, card
from bot.chat.reply import Reply
from bot.chat.writing import check_may_write
from bot.errors import Refusal
from bot.features import Charted, Feature
from bot.features.history.export import export, export_view
from bot.features.history.store import History
from bot.features.history.views import (
    confirm_erase_view,
    history_view,
    record_page,
    replay_view,
    stats_view,
)
from bot.features.ratings.store import Ratings
from bot.games.access import Access
from bot.games.game import NO_GUILD
from bot.games.retention import Retention
from bot.games.store import Games
from bot.i18n import Texts, texts_for
from bot.pictures.painter import Painter

LARGEST_EXPORT = 10 << 20
"""Some servers take larger files, but the whole of one is held in memory."""


@dataclass(frozen=True)
class OwnRecord:
    """Shows people only their own games, since one may be from a channel that others cannot see."""

    _ratings: Ratings
    _history: History
    _games: Games
    _retention: Retention
    _access: Access
    _painter: Painter
    _everyone: Feature

    async def stats(self, reply: Reply, member: discord.User | None = None) -> View:
        return await self.stats_page(reply, member.id if member else reply.user_id, 0, page=0)

    async def stats_page(self, reply: Reply, user_id: int, _: int, page: int) -> View:
        own = user_id == reply.user_id
        if reply.guild_id == NO_GUILD and not own:
            raise Refusal("servers_only")
        tallies = await self._history.tallies(user_id, reply.guild_id)
        points = await self._ratings.points(user_id, reply.guild_id)
        others = [part for add in self._everyone.in_record if (part := await add(reply, user_id))]
        shown = record_page(reply.t, tallies, points, others, page)
        view = stats_view(reply.t, user_id, shown, own=own)
        for chart in (part for part in shown.items if isinstance(part, Charted)):
            view.with_file(await self._painter.paint(chart.paint, reply.asker))
        return view

    async def ask_erase(self, reply: Reply, *_: int) -> View:
        return confirm_erase_view(reply.t)

    async def erase(self, reply: Reply, *_: int) -> View:
        await self._retention.erase(reply.user_id)
        return card(reply.t("erase.done"))

    async def keep(self, reply: Reply, *_: int) -> View:
        return await self.stats(reply)

    async def history(self, reply: Reply) -> View:
        return await self.turn_page(reply, 0, 0, page=0)

    async def turn_page(self, reply: Reply, _: int, __: int, page: int) -> View:
        games = await self._history.of(reply.user_id, reply.guild_id, page)
        return history_view(reply.t, reply.user_id, games, self._everyone.in_history)

    async def replay(self, reply: Reply, game_id: int, *_: int) -> None:
        await self._post_replay(reply, reply.t, game_id, private=True)

    async def share_replay(self, reply: Reply, game_id: int, *_: int) -> None:
        """In any channel, since that is where others hear of the game."""
        await self._access.check_player(request := await reply.caller.request())
        check_may_write(reply.interaction, "ttt history")
        await self._post_replay(reply, texts_for(request.language), game_id, private=False)

    async def _post_replay(self, reply: Reply, t: Texts, game_id: int, *, private: bool) -> None:
        game = await self._games.get(game_id)
        game.mark_of(reply.user_id)
        game.check_over()
        if game.guild_id != reply.guild_id or not game.moves:
            raise Refusal("unknown_button")
        gif = await self._painter.paint(
            lambda: pictures.replay_gif(game.variant.start, game.moves), reply.asker, animated=True
        )
        await reply.post(replay_view(t, game, gif, private=private), private=private)


@dataclass(frozen=True)
class ServerRecord:
    """What admins can take away of their server's games."""

    _history: History

    async def export(self, reply: Reply) -> View:
        most = min(reply.interaction.filesize_limit, LARGEST_EXPORT)
        return export_view(reply.t, await export(self._history, reply.guild_id, most))
