"""Everything between the user interface and the store, for the bot and the command line alike."""

from bot.domain.sharing import ALONE
from bot.services.clock import Clock
from bot.services.cluster import Cluster
from bot.services.compiler import Compiler
from bot.services.deadlines import Deadlines
from bot.services.guilds import Guilds
from bot.services.lobby import Lobby
from bot.services.models import Models
from bot.services.moderation import Moderation
from bot.services.moves import MoveService
from bot.services.names import Names
from bot.services.networks import Networks
from bot.services.notices import Notices
from bot.services.open_games import OpenGames
from bot.services.pictures.painter import Painter
from bot.services.puzzles import Puzzles
from bot.services.records import Records
from bot.services.redraws import Redraws
from bot.services.reports import Reports
from bot.services.retention import Retention
from bot.services.seasons import Seasons
from bot.services.teaching import Teaching
from bot.services.tournaments import Tournaments
from bot.services.training import Training
from bot.services.turns import Turns
from bot.services.uptime import Uptime
from bot.services.worker import Worker
from bot.settings import Settings
from bot.store import Store


class Services:
    """Wires the services to each other and to one store, which it keeps to itself."""

    def __init__(self, settings: Settings, clock: Clock, process_id: int = ALONE) -> None:
        self.settings = settings
        self.clock = clock
        self._store = store = Store(settings, process_id)
        self.models = Models(settings, store, clock.now)
        self.networks = Networks(store, clock.now)
        self.worker = Worker()
        self.compiler = Compiler(self.worker, settings.data_dir)
        self.moves = MoveService(settings, store, self.models, self.networks, self.compiler)
        self.apprentices = self.moves.apprentices
        self.painter = Painter()
        self.redraws = Redraws(store, clock)
        self.turns = Turns(store, self.moves, self.redraws, clock)
        self.lobby = Lobby(store, self.turns, self.redraws, clock.now)
        self.uptime = Uptime(store, clock, self.redraws)
        self.cluster = None if process_id == ALONE else Cluster(store, clock, self.uptime)
        self.deadlines = Deadlines(store, self.turns, self.uptime, clock)
        self.open_games = OpenGames(store)
        self.records = Records(store, self.redraws, clock)
        self.notices = Notices(store, self.turns, clock)
        self.names = Names(store)
        self.seasons = Seasons(store, clock)
        self.puzzles = Puzzles(store, self.moves, clock)
        self.tournaments = Tournaments(store, self.turns, self.uptime, self.redraws, clock)
        self.moderation = Moderation(store, self.turns, self.tournaments, clock)
        self.reports = Reports(store, clock)
        self.guilds = Guilds(store)
        self.retention = Retention(settings, store, clock)
        self.training = Training(settings, store, self.models, self.worker, clock)
        self.teaching = Teaching(self.worker, self.networks)

    async def open(self, *, verify: bool = False) -> None:
        """Create, migrate or open the database. `verify` first reads all of it for damage."""
        await self._store.db.open(verify=verify)

    async def damaged_rows(self, *, mend: bool) -> list[str]:
        return await self._store.repairs.check(self.clock.now(), mend=mend)

    async def longest_silence(self) -> int | None:
        """The seconds since every shard last had a heartbeat, or None if none ever has."""
        oldest = await self._store.heartbeats.oldest()
        return oldest and int(await self._store.db.time()) - oldest

    async def close(self) -> None:
        self.worker.stop()
        self.moves.close()
        self.painter.close()
        await self._store.db.close()
