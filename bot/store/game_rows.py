"""Moving games in and out of their table, any number in one statement."""

import sqlite3
from itertools import compress
from operator import ne

from bot.domain.game import Ending, Game, Mode
from bot.store.database import Execute, Values, flatten, placeholders

COLUMNS = tuple("size" if field == "variant_id" else field for field in Game._fields)
SELECT = f"SELECT {', '.join(COLUMNS)} FROM games"

Change = tuple[Game, Game]
"""A change is a game as it was loaded, and as it should be saved."""


async def select(execute: Execute, sql: str, values: Values) -> list[Game]:
    return [_game(row) for row in await execute(sql, values)]


async def get(execute: Execute, ids: list[int]) -> list[Game | None]:
    games = await select(execute, f"{SELECT} WHERE id IN {placeholders([ids])}", ids)
    found = {game.id: game for game in games}
    return [found.get(game_id) for game_id in ids]


async def insert(execute: Execute, games: list[Game]) -> list[Game]:
    await execute(
        f"INSERT INTO games ({', '.join(COLUMNS)}) VALUES {placeholders(games)}"
        " ON CONFLICT (id) DO NOTHING",  # An interaction that came twice must not fail the others.
        flatten(games),
    )
    return games


async def update(execute: Execute, changes: list[Change]) -> list[Game | None]:
    """For each change, the saved game, or None if the stored revision has moved on."""
    # Of two changes to one game only the first is tried. The second is told to load it again.
    first = {after.id: (before, after) for before, after in reversed(changes)}
    # SQLite rewrites the indexes of every column that is named, so name only those that changed.
    changed = sorted(
        {i for pair in first.values() for i in compress(range(len(COLUMNS)), map(ne, *pair))}
    )
    columns = [COLUMNS[i] for i in changed]
    rows = [(game.id, game.revision, *(game[i] for i in changed)) for _, game in first.values()]
    done = await execute(
        f"WITH new ({', '.join(['id', 'revision', *columns])}) AS (VALUES {placeholders(rows)})"
        f" UPDATE games SET {''.join(f'{c} = new.{c}, ' for c in columns)}"
        " revision = new.revision + 1 FROM new"
        " WHERE games.id = new.id AND games.revision = new.revision RETURNING id",
        flatten(rows),
    )
    saved = {game_id: first[game_id][1] for (game_id,) in done}
    return [
        saved.pop(game.id)._replace(revision=game.revision + 1) if game.id in saved else None
        for _, game in changes
    ]


def _game(row: sqlite3.Row) -> Game:
    game = Game._make(row)
    return game._replace(mode=Mode(game.mode), ending=game.ending and Ending(game.ending))
