"""Everything below the user interface, wired together for the bot and the command line alike."""

from collections.abc import Callable

from bot.brain import Brain
from bot.clock import Clock
from bot.games import Games
from bot.lobby import Lobby
from bot.settings import Settings
from bot.store import Store
from bot.training import Training


class Services:
    def __init__(self, settings: Settings, now: Callable[[], int]) -> None:
        """`now` gives Unix time in seconds."""
        self.settings = settings
        self.now = now
        self.store = Store(settings.data_dir)
        self.brain = Brain(settings, self.store, now)
        self.games = Games(self.store, self.brain, now)
        self.lobby = Lobby(self.store, self.games, now)
        self.clock = Clock(self.store, self.games, now)
        self.training = Training(settings, self.store, self.brain, now)

    async def close(self) -> None:
        self.training.stop()
        self.brain.close()
        await self.store.close()
