"""All SQL lives in this package. The columns called `size` hold a variant's ID."""

from typing import TYPE_CHECKING

from bot.database_url import DatabaseUrl
from bot.errors import SetupError
from bot.settings import Settings
from bot.store.apprentices import ApprenticeTables
from bot.store.claims import ClaimTable
from bot.store.database import Database
from bot.store.games import GameTable
from bot.store.guild_settings import GuildSettingsTable
from bot.store.heartbeats import HeartbeatTable
from bot.store.history import History
from bot.store.leaderboards import LeaderboardTables
from bot.store.leases import LeaseTables
from bot.store.logs import LogTable
from bot.store.moderation import ModerationTables
from bot.store.names import NameTable
from bot.store.networks import NetworkTable
from bot.store.pings import PingTable
from bot.store.puzzles import PuzzleTables
from bot.store.records import RecordTables
from bot.store.redraws import RedrawQueue
from bot.store.repairs import Repairs
from bot.store.retention import RetentionTables
from bot.store.sqlite.database import SqliteDatabase
from bot.store.timestamps import TimestampTable
from bot.store.tournaments import TournamentTables

if TYPE_CHECKING:
    from bot.store.postgres.database import PostgresDatabase

FILE_NAME = "tictactoe.sqlite3"


class Store:
    """The database as one process sees it, with an attribute for each kind of thing in it."""

    def __init__(self, settings: Settings, process_id: int) -> None:
        url = settings.postgres
        self.db: Database = (
            postgres_database(url) if url else SqliteDatabase(settings.data_dir / FILE_NAME)
        )
        self.games = GameTable(self.db, process_id)
        self.guild_settings = GuildSettingsTable(self.db)
        self.redraws = RedrawQueue(self.db, process_id)
        self.heartbeats = HeartbeatTable(self.db, process_id)
        self.leases = LeaseTables(self.db, process_id)
        self.claims = ClaimTable(self.db, process_id)
        self.retention = RetentionTables(self.db)
        self.repairs = Repairs(self.db, self.games, self.guild_settings)
        self.logs = LogTable(self.db)
        self.networks = NetworkTable(self.db)
        self.timestamps = TimestampTable(self.db)
        self.apprentices = ApprenticeTables(self.db)
        self.pings = PingTable(self.db)
        self.records = RecordTables(self.db)
        self.leaderboards = LeaderboardTables(self.db)
        self.history = History(self.db)
        self.names = NameTable(self.db)
        self.moderation = ModerationTables(self.db)
        self.puzzles = PuzzleTables(self.db)
        self.tournaments = TournamentTables(self.db, process_id)


def postgres_database(url: DatabaseUrl) -> "PostgresDatabase":
    try:
        from bot.store.postgres.database import PostgresDatabase
    except ModuleNotFoundError:
        raise SetupError(
            'PostgreSQL needs its extra. In the checkout, run: pip install ".[postgres]". '
            "On a panel, install deploy/requirements-postgres.txt."
        ) from None
    return PostgresDatabase(url)
