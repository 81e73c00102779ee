"""Starting games and taking turns. Knows neither Discord nor SQL."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from bot.brain import Brain
from bot.errors import Refusal
from bot.game import AI, Ending, Game
from bot.store import Store
from engine.decision import Decision

First = Literal["me", "ai", "random"]


def asker_starts(first: First) -> bool:
    return secrets.randbelow(2) == 0 if first == "random" else first == "me"


@dataclass(frozen=True)
class Request:
    """Who asks for a new game, and where."""

    id: int
    user_id: int
    guild_id: int
    channel_id: int
    language: str


class Games:
    def __init__(self, store: Store, brain: Brain, now: Callable[[], int]) -> None:
        self._store = store
        self._brain = brain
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
            if saved := await self._store.games.save(game, changed):
                return saved
            game = await self.get(game.id)
        return game

    async def start(self, request: Request, *, size: int, level: str, first: First) -> Game:
        seats = (request.user_id, AI) if asker_starts(first) else (AI, request.user_id)
        game = self._new(request, size, level, *seats)
        await self._store.games.add(game)
        return game

    async def rematch(self, old: Game, request: Request) -> Game:
        """The same players with sides swapped, once for each finished game."""
        old.mark_of(request.user_id)
        old.check_over()
        if old.rematch_id and (await self.get(old.rematch_id)).ending is not Ending.GONE:
            raise Refusal("rematch_exists")
        game = self._new(request, old.size, old.level, old.o_id, old.x_id)
        if await self._store.games.add_rematch(old, game):
            return game
        return await self.rematch(await self.get(old.id), request)

    async def move(self, game: Game, user_id: int, ply: int, cell: int) -> Game:
        game = await self.change(game, lambda game: game.moved(user_id, ply, cell))
        if game.ai_to_move and game.id in self._thinking and len(game.moves) == ply:
            raise Refusal("ai_thinking")
        return game

    async def ai_move(self, game: Game) -> Game:
        """No transaction is open while the AI thinks; the save checks that the game still waits."""
        assert game.level is not None
        ply = len(game.moves)
        self._thinking.add(game.id)
        try:
            decision = await self._brain.decide(game.board, game.level, game.seed)
            return await self.change(game, lambda game: game.answered(ply, decision))
        finally:
            self._thinking.discard(game.id)

    async def hint(self, game: Game, user_id: int) -> tuple[Game, Decision]:
        """What `master` would play. The game is marked as helped before anyone sees it."""
        game = await self.change(game, lambda game: game.hinted(user_id))
        return game, await self._brain.decide(game.board, "master", game.seed)

    async def posted(self, game: Game, message_id: int) -> Game:
        return await self.change(game, lambda game: replace(game, message_id=message_id))

    async def close(self, game: Game, ending: Ending) -> Game:
        """End a game with no result."""
        return await self.change(game, lambda game: game.ended(ending))

    def _new(
        self, request: Request, size: int, level: str | None, x_id: int | None, o_id: int | None
    ) -> Game:
        return Game(
            id=request.id,
            guild_id=request.guild_id,
            channel_id=request.channel_id,
            size=size,
            level=level,
            x_id=x_id,
            o_id=o_id,
            seed=secrets.randbits(32),
            language=request.language,
            started_at=self._now(),
        )
