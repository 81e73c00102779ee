"""Who is owed a ping, and each person's choice about the notices of slow duels."""

from functools import partial

from bot.domain.game import Game
from bot.domain.pings import NOTICES, reason_to_ping, reminded
from bot.services.clock import Clock
from bot.services.turns import Turns
from bot.store import Store

MOST_AT_ONCE = 200
"""The queue of edits could send no more reminders than this between two checks."""


class Notices:
    """A ping is owed in a game's record, and whoever next draws the game sends it."""

    def __init__(self, store: Store, turns: Turns, clock: Clock) -> None:
        self._games = store.games
        self._pings = store.pings
        self._turns = turns
        self._now = clock.now

    async def take_ping(self, game: Game) -> tuple[Game, int | None]:
        """Who is to be pinged. Of several callers only one is told, so that it is sent once."""
        while user_id := game.ping_id:
            if saved := await self._games.save(game, game._replace(ping_id=None), self._now()):
                unwanted = reason_to_ping(saved, user_id) in NOTICES and not await self.are_on(
                    user_id
                )
                return saved, None if unwanted else user_id
            game = await self._turns.get(game.id)
        return game, None

    async def remind(self) -> None:
        now = self._now()
        for game in await self._games.due_a_reminder(now, MOST_AT_ONCE):
            await self._turns.change(game, partial(reminded, now=now))

    async def are_on(self, user_id: int) -> bool:
        return not await self._pings.is_quiet(user_id)

    async def switch(self, user_id: int, *, on: bool) -> None:
        await self._pings.set_quiet(user_id, quiet=not on)
