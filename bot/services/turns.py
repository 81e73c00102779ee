"""Taking turns in stored games."""

from collections.abc import Callable

from bot.domain.game import Ending, Game
from bot.errors import Refusal
from bot.services.moves import MoveService
from bot.store import Store
from engine.decision import Decision


class Turns:
    """Loads a game, applies a change to it, and saves it, whoever else is doing the same."""

    def __init__(self, store: Store, moves: MoveService, now: Callable[[], int]) -> None:
        self._store = store
        self._moves = moves
        self._now = now
        self._thinking: set[int] = set()

    async def get(self, game_id: int) -> Game:
        game = await self._store.games.get(game_id)
        if game is None:
            raise Refusal("unknown_button")
        return game

    async def change(self, game: Game, change: Callable[[Game], Game]) -> Game:
        """Apply and save `change`. If someone else saved first, apply it to what they saved."""
        while (changed := change(game)) != game:
            if saved := await self._store.games.save(game, changed, self._now()):
                return saved
            game = await self.get(game.id)
        return game

    async def move(self, game: Game, user_id: int, ply: int, cell: int) -> Game:
        moved = await self.change(game, lambda game: game.moved(user_id, ply, cell, self._now()))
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

    async def hint(self, game: Game, user_id: int) -> Decision:
        """What `master` would play. The game is marked as helped before anyone sees it."""
        game.hinted(user_id)
        decision = await self._moves.decide(game, "master")
        await self.change(game, lambda game: game.hinted(user_id))
        return decision

    async def posted(self, game: Game, message_id: int) -> Game:
        return await self.change(game, lambda game: game._replace(message_id=message_id))

    async def close(self, game: Game, ending: Ending) -> Game:
        """End a game with no result."""
        return await self.change(game, lambda game: game.ended(ending))
