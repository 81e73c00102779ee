"""Taking turns in stored games."""

import asyncio
from collections.abc import Callable

from bot.domain.game import AI, Ending, Game
from bot.errors import OutdatedList, Refusal
from bot.services.clock import Clock
from bot.services.moves import MoveService
from bot.services.redraws import Redraws
from bot.store import Store
from engine.decision import Decision
from engine.position import Position

QUICK_WITHIN = 0.3


class Turns:
    """Loads a game, applies a change to it, and saves it, whoever else is doing the same."""

    def __init__(self, store: Store, moves: MoveService, redraws: Redraws, clock: Clock) -> None:
        self._table = store.games
        self._moves = moves
        self._redraws = redraws
        self._now = clock.now
        self._thoughts: dict[tuple[int, bytes], asyncio.Task[Decision]] = {}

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
            teaching = None
            if changed.is_against_apprentice and changed.is_played_out and not game.ending:
                changed, teaching = await self._moves.apprentices.learn_from(changed)
            now = self._now()
            if redraw:
                changed = changed._replace(redraw_at=now)
            if saved := await self._table.save(game, changed, now, teaching):
                if saved.is_due_an_edit(now + 1) or (saved.tournament_id and saved.ending):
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
        is_thinking = moved.ai_to_move and (moved.id, moved.moves) in self._thoughts
        if is_thinking and len(moved.moves) == ply:
            raise Refusal("ai_thinking")
        return moved

    async def pick(self, game: Game, user_id: int, ply: int, board: int | None) -> Game:
        return await self.change(game, lambda game: game.with_pick(user_id, ply, board))

    async def ai_move(self, game: Game) -> Game:
        """No transaction is open while the AI thinks; the save checks that the game still waits."""
        ply, decision = len(game.moves), await asyncio.shield(self._think(game))
        return await self.change(game, lambda game: game.answered(ply, decision, self._now()))

    async def hint(self, game: Game, user_id: int) -> tuple[Game, Decision]:
        """What `master` would play. The game is marked as helped before anyone sees it."""
        game.hinted(user_id)
        decision = await self._moves.decide(game, "master")
        helped = await self.change(game, lambda game: game.hinted(user_id), redraw=True)
        return helped, decision

    async def hint_again(self, game: Game, user_id: int, ply: int) -> tuple[Position, Decision]:
        """The hint for the position of `ply` marks, in a game that is already marked as helped."""
        earlier = game._replace(moves=game.moves[:ply])
        if not game.helped or earlier.board.is_over or earlier.board.turn != game.mark_of(user_id):
            raise Refusal("unknown_button")
        return earlier.board, await self._moves.decide(earlier, "master")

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
        """None if it is slow or fails. `ai_move` then waits for it, or reports what is wrong."""
        if not (game.ai_to_move and game.level in game.variant.quick_levels):
            return None
        thought = self._think(game)
        await asyncio.wait([thought], timeout=QUICK_WITHIN)
        return thought.result() if thought.done() and not thought.exception() else None

    def _think(self, game: Game) -> asyncio.Task[Decision]:
        """Everyone who wants the AI's move in this position shares one task."""

        def forget(thought: asyncio.Task[Decision]) -> None:
            del self._thoughts[key]
            _ = thought.cancelled() or thought.exception()  # Its caller may have stopped waiting.

        assert game.level is not None
        if (key := (game.id, game.moves)) not in self._thoughts:
            self._thoughts[key] = asyncio.create_task(self._moves.decide(game, game.level))
            self._thoughts[key].add_done_callback(forget)
        return self._thoughts[key]
