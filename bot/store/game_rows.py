"""Moving games in and out of their table, any number in one statement."""

import operator
from itertools import compress, count

from pydantic import TypeAdapter

from bot.domain.game import Ending, Game, Mode
from bot.domain.guild_settings import GuildSettings
from bot.store.database import Execute, Row, Rows, column
from bot.store.salvage import describe, report, salvage
from engine import EngineError
from engine.variants import BY_ID, DEFAULT_LEVEL, DEFAULT_VARIANT

_FIELDS = tuple(field for field in Game._fields if field != "damaged")
COLUMNS = tuple("size" if field == "variant_id" else field for field in _FIELDS)
SELECT = f"SELECT {', '.join(COLUMNS)} FROM games"
_CHANGEABLE = {i for i, name in enumerate(COLUMNS) if name not in ("id", "revision")}

_GAME = TypeAdapter(Game)
_STAND_INS = {
    **dict.fromkeys(["guild_id", "channel_id", "variant_id", "seed", "started_at", "move_time"], 0),
    **dict.fromkeys(["level", "x_id", "o_id"]),
    "reachable": False,
    "mode": Mode.DUEL,
    "language": "en",
    "x_face": GuildSettings.x_face,
    "o_face": GuildSettings.o_face,
    "colour": GuildSettings.colour,
    "ending": Ending.DAMAGED,
}

Change = tuple[Game, Game]
"""A change is a game as it was loaded, and as it should be saved."""


async def select(execute: Execute, sql: str, /, **values: object) -> list[Game]:
    games = []
    for row in await execute(sql, **values):
        game, bad = read(row)
        if bad:
            report(describe(f"game {game.id}", bad))
        games.append(game)
    return games


async def get(execute: Execute, ids: list[int]) -> list[Game | None]:
    sql = f"{SELECT} WHERE id IN (SELECT id FROM :ids)"
    games = await select(execute, sql, ids=column("games", "id", ids))
    found = {game.id: game for game in games}
    return [found.get(game_id) for game_id in ids]


async def insert(execute: Execute, games: list[Game]) -> list[Game]:
    await execute(
        f"INSERT INTO games ({', '.join(COLUMNS)}) SELECT * FROM :new WHERE true"
        " ON CONFLICT (id) DO NOTHING",  # An interaction that came twice must not fail the others.
        new=Rows("games", COLUMNS, [game[: len(COLUMNS)] for game in games]),
    )
    return games


async def update(execute: Execute, changes: list[Change]) -> list[Game | None]:
    """For each change, the saved game, or None if the stored revision has moved on."""
    # Of two changes to one game only the first is tried. The second is told to load it again.
    first = {after.id: (before, after) for before, after in reversed(changes)}
    # SQLite rewrites the indexes of every column that is named, so name only those that changed.
    changed = sorted({i for change in first.values() for i in _changed_columns(*change)})
    columns = [COLUMNS[i] for i in changed]
    rows = [(game.id, game.revision, *(game[i] for i in changed)) for _, game in first.values()]
    done = await execute(
        f"UPDATE games SET {''.join(f'{c} = new.{c}, ' for c in columns)}"
        " revision = new.revision + 1 FROM :new AS new"
        " WHERE games.id = new.id AND games.revision = new.revision RETURNING games.id",
        new=Rows("games", ("id", "revision", *columns), rows),
    )
    saved = {game_id: first[game_id][1] for (game_id,) in done}
    return [
        saved.pop(game.id)._replace(revision=game.revision + 1) if game.id in saved else None
        for _, game in changes
    ]


def read(row: Row) -> tuple[Game, list[str]]:
    """The game, and the fields that are damaged. Those are replaced by harmless values."""
    game, bad = salvage(_GAME, dict(zip(_FIELDS, row, strict=True)), _STAND_INS)
    if game.variant_id not in BY_ID:
        game, bad = game._replace(variant_id=DEFAULT_VARIANT.id), [*bad, "size"]
    if not game.is_duel and game.level not in game.variant.levels:
        game, bad = game._replace(level=DEFAULT_LEVEL), [*bad, "level"]
    try:
        _ = game.board
    except (EngineError, RecursionError):
        game, bad = game._replace(moves=b"", reasoning=None), [*bad, "moves"]
    return (game._replace(damaged=True) if bad else game), bad


def _changed_columns(before: Game, after: Game) -> set[int]:
    """A damaged row is written out whole, which replaces what could not be read."""
    differs = map(operator.ne, before, after)
    return _CHANGEABLE if before.damaged else _CHANGEABLE.intersection(compress(count(), differs))
