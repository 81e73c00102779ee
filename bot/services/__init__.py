"""Everything between the user interface and the store, for the bot and the command line alike."""

from collections.abc import Callable

from bot.services.deadlines import Deadlines
from bot.services.guilds import Guilds
from bot.services.lobby import Lobby
from bot.services.models import Models
from bot.services.moves import MoveService
from bot.services.open_games import OpenGames
from bot.services.painter import Painter
from bot.services.records import Records
from bot.services.redraws import Redraws
from bot.services.training import Training
from bot.services.turns import Turns
from bot.settings import Settings
from bot.store import Store


class Services:
    """Wires the services to each other and to one store, which it keeps to itself."""

    def __init__(self, settings: Settings, now: Callable[[], int]) -> None:
        """`now` gives Unix time in seconds."""
        self.settings = settings
        self.now = now
        self._store = store = Store(settings.data_dir)
        self.models = Models(settings, store, now)
        self.moves = MoveService(settings, self.models)
        self.painter = Painter()
        self.turns = Turns(store, self.moves, now)
        self.lobby = Lobby(store, self.turns, now)
        self.deadlines = Deadlines(store, self.turns, now)
        self.redraws = Redraws(store, now)
        self.open_games = OpenGames(store)
        self.records = Records(store)
        self.guilds = Guilds(store)
        self.training = Training(settings, store, self.models, now)

    async def open(self, *, verify: bool = False) -> None:
        """Create, migrate or open the database. `verify` first reads all of it for damage."""
        await self._store.open(verify=verify)

    async def close(self) -> None:
        self.training.stop()
        self.moves.close()
        self.painter.close()
        await self._store.close()
