"""Starting a game: `/tictactoe`, and the buttons Play and Rematch."""

from dataclasses import dataclass

import discord

from bot.boards.updater import Boards
from bot.boards.view import LEVEL_CODES, Extras
from bot.chat.caller import roles_of
from bot.chat.people import mention
from bot.chat.reply import Reply
from bot.chat.writing import check_may_write
from bot.clock import Clock
from bot.errors import Refusal
from bot.features.duels.service import Duels
from bot.features.lobby.matching import Matching
from bot.features.lobby.rematch import Rematches, allows_rematch
from bot.features.lobby.views import rematch_extras
from bot.features.solo.service import Solo
from bot.games.access import Person
from bot.games.game import Game
from bot.games.seating import First
from bot.i18n import Texts
from engine.variants import BY_ID, BY_KEY, DEFAULT_VARIANT

FIRST: dict[str, First] = {"me": "me", "ai": "opponent", "random": "random"}
"""The released choice "ai" also stands for the other person, in a duel."""


@dataclass(frozen=True)
class Play:
    """Starts a game against the AI, posts a challenge, or plays again."""

    _solo: Solo
    _duels: Duels
    _matching: Matching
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
        if opponent:
            guest = Person(opponent.id, roles_of(opponent))
            game = await self._duels.invite(request, variant, guest, FIRST[first])
            await self._boards.post_new(reply, game)
            if not game.post.ping:
                await reply.tell("invitation.no_ping", player=mention(reply.t, guest.id))
        else:
            game = await self._matching.seek(reply, request, variant, FIRST[first])
        if game.is_slow and (missing := reply.caller.missing_permission):
            await reply.tell(f"without_{missing}.duel")

    async def tap(self, reply: Reply, _: int, variant_id: int, level_code: int) -> None:
        """A Play button. One that names no board stands for a bare `/tictactoe`."""
        check_may_write(reply.interaction, "tictactoe")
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
