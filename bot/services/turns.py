"""Taking turns in stored games."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from bot.domain.game import AI, Ending, Game
from bot.errors import OutdatedList, Refusal
from bot.services.clock import Clock
from bot.services.moves import MoveService
from bot.services.redraws import Redraws
from bot.store import Store
from engine.decision import Decision

QUICK_WITHIN = 0.3


class Turns:
    """Loads a game, applies a change to it, and saves it, whoever else is doing the same."""

    def __init__(self, store: Store, moves: MoveService, redraws: Redraws, clock: Clock) -> None:
        self._table = store.games
        self._moves = moves
        self._redraws = redraws
        self._now = clock.now
        self._thinking: set[int] = set()

    async def get(self, game_id: int) -> Game:
        game = await self._table.get(game_id)
        if game is None:
            raise Refusal("unknown_button")
        return game

    async def change(
        self, game: Game, change: Callable[[Game], Game], *, redraw: bool = False
    ) -> Game:
        """Apply and save `change`. If someone else saved first, apply it to what they saved.

        `redraw` is for a change that no click on the board will show. The save then queues an edit.
        """
        while (changed := change(game)) != game:
            now = self._now()
            if redraw:
                changed = changed._replace(redraw_at=now)
            if saved := await self._table.save(game, changed, now):
                if saved.is_due_an_edit(now + 1):
                    self._redraws.announce()
                return saved
            game = await self.get(game.id)
        return game

    async def move(self, game: Game, user_id: int, ply: int, cell: int) -> Game:
        """If the AI has a quick answer, one save stores both moves."""
        expected = game.moved(user_id, ply, cell, self._now())
        answer = None if expected is game else await self._quick_answer(expected)

        def both_moves(newest: Game) -> Game:
            now = self._now()
            after = expected if newest is game else newest.moved(user_id, ply, cell, now)
            if answer and after.moves == expected.moves:
                return after.answered(ply + 1, answer, now)
            return after

        moved = await self.change(game, both_moves)
        if moved.ai_to_move and moved.id in self._thinking and len(moved.moves) == ply:
            raise Refusal("ai_thinking")
        return moved

    async def ai_move(self, game: Game) -> Game:
        """No transaction is open while the AI thinks; the save checks that the game still waits."""
        assert game.level is not None
        ply = len(game.moves)
        self._thinking.add(game.id)
        try:
            decision = await self._moves.decide(game, game.level)
            return await self.change(game, lambda game: game.answered(ply, decision, self._now()))
        finally:
            self._thinking.discard(game.id)

    async def hint(self, game: Game, user_id: int) -> tuple[Game, Decision]:
        """What `master` would play. The game is marked as helped before anyone sees it."""
        game.hinted(user_id)
        decision = await self._moves.decide(game, "master")
        helped = await self.change(game, lambda game: game.hinted(user_id), redraw=True)
        return helped, decision

    async def is_beaten(self, game: Game) -> bool:
        """Whether this is an open game in which the AI is proved to be able to force a win."""
        if game.is_duel or game.ending or game.damaged or not game.moves:
            return False
        winner = await self._moves.forced_winner(game)
        return winner is not None and game.player(winner) == AI

    async def leave(self, game: Game, user_id: int, allowed: Callable[[Game], bool]) -> Game:
        """`allowed` sees the game as it would end, and can say that this was not meant."""
        game.mark_of(user_id)
        beaten = await self.is_beaten(game)

        def left(game: Game) -> Game:
            after = game.left(user_id, beaten=beaten)
            if game.ending or not allowed(after):
                raise OutdatedList
            return after

        return await self.change(game, left, redraw=True)

    async def end_as_admin(self, game: Game, admin_id: int, *, only_invitation: bool) -> Game:
        """End a game with no result, unless that would spare the admin a loss."""
        playing = admin_id in (game.x_id, game.o_id) and not game.damaged
        beaten = playing and await self.is_beaten(game)

        def ended(game: Game) -> Game:
            if game.ending or (only_invitation and not game.invited):
                raise OutdatedList
            if playing and (game.is_running_duel or beaten):
                raise Refusal("own_game")
            return game.ended(Ending.ADMIN)

        return await self.change(game, ended, redraw=True)

    async def take_ping(self, game: Game) -> tuple[Game, int | None]:
        """Who is owed a ping. Of several callers only one is told, so that it is sent once."""
        while game.ping_id is not None:
            if saved := await self._table.save(game, game._replace(ping_id=None), self._now()):
                return saved, game.ping_id
            game = await self.get(game.id)
        return game, None

    async def stop_clocks(
        self, guild_id: int, channel_id: int | None, retry_at: int | None
    ) -> None:
        """Nobody can play in this channel or guild for now. An edit at `retry_at` tries again."""
        for duel in await self._table.running_duels(guild_id, channel_id):
            await self.change(
                duel, lambda game: game.out_of_sight(self._now())._replace(redraw_at=retry_at)
            )

    async def resume_clocks(self, guild_id: int, channel_id: int | None) -> None:
        """Queue an edit of each stopped duel there, which starts its clock again if it works."""
        for duel in await self._table.running_duels(guild_id, channel_id):
            if duel.hidden:
                await self.change(duel, lambda game: game._replace(redraw_at=self._now()))

    async def _quick_answer(self, game: Game) -> Decision | None:
        if game.ai_to_move and game.level and game.level in game.variant.quick_levels:
            with suppress(Exception):  # `ai_move` then tries again, and reports what is wrong.
                async with asyncio.timeout(QUICK_WITHIN):
                    return await self._moves.decide(game, game.level)
        return None
