"""What the lobby's commands and buttons do."""

from dataclasses import dataclass

import discord

from bot.boards.repost import Reposts
from bot.boards.updater import Boards
from bot.boards.view import LEVEL_CODES, Extras
from bot.chat.caller import roles_of
from bot.chat.parts import View, card
from bot.chat.people import mention
from bot.chat.reply import Reply
from bot.clock import Clock
from bot.errors import OutdatedList, Refusal
from bot.features import Feature
from bot.features.duels.service import Duels
from bot.features.lobby.rematch import Rematches, allows_rematch
from bot.features.lobby.views import (
    Cost,
    confirm_leave_view,
    cost_of,
    my_games_view,
    rematch_extras,
)
from bot.features.solo.service import Solo
from bot.games.access import Person
from bot.games.game import Game
from bot.games.notices import Notices
from bot.games.seating import First
from bot.games.showing import in_calendar_time
from bot.games.store import Games
from bot.games.turns import Turns
from bot.i18n import Texts
from engine.variants import BY_ID, BY_KEY, DEFAULT_VARIANT

FIRST: dict[str, First] = {"me": "me", "ai": "opponent", "random": "random"}
"""The released choice "ai" also stands for the other person, in a duel."""


async def help_view(reply: Reply) -> View:
    parts = ("play", "levels", "learning", "ultimate", "more")
    return card(*(reply.t(f"help.{part}") for part in parts))


@dataclass(frozen=True)
class Play:
    """Starts a game against the AI, posts a challenge, or plays again."""

    _solo: Solo
    _duels: Duels
    _rematches: Rematches
    _boards: Boards
    _clock: Clock

    async def start(
        self,
        reply: Reply,
        opponent: discord.User | None = None,
        level: str | None = None,
        first: str = "me",
        board: str = DEFAULT_VARIANT.key,
        open: bool = False,  # noqa: A002
        clock: int | None = None,
    ) -> None:
        request, variant = (await reply.caller.request()).with_clock(clock), BY_KEY[board]
        if opponent and open:
            raise Refusal("open_or_opponent")
        if not open and (opponent is None or opponent == reply.interaction.client.user):
            if clock:
                raise Refusal("clock_needs_duel")
            game = await self._solo.start(request, variant, level, FIRST[first])
            await self._boards.post_new(reply, game)
            return
        if opponent and opponent.bot:
            raise Refusal("challenge_bot")
        if level:
            raise Refusal("level_in_duel")
        reply.caller.check_others_can_see()
        guest = Person(opponent.id, roles_of(opponent)) if opponent else None
        game = await self._duels.invite(request, variant, guest, FIRST[first])
        await self._boards.post_new(reply, game)
        if guest and not game.post.ping:
            await reply.tell("invitation.no_ping", player=mention(reply.t, guest.id))
        if game.is_slow and (missing := reply.caller.missing_permission):
            await reply.tell(f"without_{missing}.duel")

    async def tap(self, reply: Reply, _: int, variant_id: int, level_code: int) -> None:
        """A Play button. One that names no board stands for a bare `/tictactoe`."""
        if not variant_id:
            await self.start(reply)
        elif variant_id in BY_ID and level_code < len(LEVEL_CODES):
            await self.start(reply, level=LEVEL_CODES[level_code], board=BY_ID[variant_id].key)
        else:
            raise Refusal("unknown_button")

    async def rematch(self, reply: Reply, game: Game, *_: int) -> Game | None:
        new = await self._rematches.ask(game, await reply.caller.request())
        if new.id == game.id:
            return new
        await self._boards.post_new(reply, new)
        return None

    def rematch_extras(self, t: Texts, game: Game) -> Extras | None:
        return rematch_extras(t, game, self._clock) if allows_rematch(game) else None


@dataclass(frozen=True)
class GameList:
    """Lets a person find one of their open games, leave it, or bring its board down."""

    _games: Games
    _turns: Turns
    _notices: Notices
    _boards: Boards
    _reposts: Reposts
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

    async def _view(self, reply: Reply, page: int, done: str | None = None) -> View:
        """In a DM it lists the games of every server."""
        user_id, skew = reply.user_id, self._clock.skew()
        games = await self._games.open_of(user_id, reply.guild_id or None)
        others = [
            entry for entries in self._everyone.in_game_list for entry in await entries(reply)
        ]
        shown = [in_calendar_time(game, skew) for game in games]
        notices = await self._notices.are_on(user_id)
        return my_games_view(reply.t, user_id, shown, page, others, notices=notices, done=done)
