"""Moving games in and out of their table, any number in one statement."""

import json
from collections.abc import Sequence, Sized
from itertools import compress
from operator import attrgetter, ne

from bot.game import Ending, Game
from bot.store.database import Execute, Values

COLUMNS = Game._fields
_AS_JSON = ", ".join("hex(moves)" if column == "moves" else column for column in COLUMNS)
_MOVES, _ENDING = COLUMNS.index("moves"), COLUMNS.index("ending")


async def select(execute: Execute, sql: str, values: Values) -> list[Game]:
    """The games that `sql` finds, newest first.

    sqlite3 gives up the GIL for each value that it reads, and must then win it back from a busy
    event loop. So they all come back as one value.
    """
    ((rows,),) = await execute(
        f"SELECT json_group_array(json_array({_AS_JSON})) FROM ({sql})", values
    )
    games = json.loads(rows)
    for fields in games:
        fields[_MOVES] = bytes.fromhex(fields[_MOVES])
        fields[_ENDING] = fields[_ENDING] and Ending(fields[_ENDING])
    return sorted(map(Game._make, games), key=attrgetter("id"), reverse=True)


async def get(execute: Execute, ids: list[int]) -> list[Game | None]:
    sql = "SELECT * FROM games WHERE id IN (SELECT value FROM json_each(?))"
    found = {game.id: game for game in await select(execute, sql, [json.dumps(ids)])}
    return [found.get(game_id) for game_id in ids]


async def insert(execute: Execute, games: list[Game]) -> list[Game]:
    await execute(
        f"INSERT INTO games ({', '.join(COLUMNS)}) VALUES {_placeholders(games)}"
        " ON CONFLICT (id) DO NOTHING",  # An interaction that came twice must not fail the others.
        [value for game in games for value in game],
    )
    return games


async def update(execute: Execute, changes: list[tuple[Game, Game]]) -> list[Game | None]:
    """For each game before and after: what was saved, or None if the revision has moved on."""
    first = {after.id: (before, after) for before, after in reversed(changes)}  # Others retry.
    # SQLite rewrites the indexes of every column that is named, so name only those that changed.
    changed = {c for pair in first.values() for c in compress(COLUMNS, map(ne, *pair))}
    columns = ["id", "revision", *sorted(changed)]
    rows = list(map(attrgetter(*columns), (after for _, after in first.values())))
    done = await execute(
        f"WITH new ({', '.join(columns)}) AS (VALUES {_placeholders(rows)})"
        f" UPDATE games SET {''.join(f'{c} = new.{c}, ' for c in columns[2:])}"
        " revision = new.revision + 1 FROM new"
        " WHERE games.id = new.id AND games.revision = new.revision RETURNING id",
        [value for row in rows for value in row],
    )
    saved = {game_id: first[game_id][1] for (game_id,) in done}
    return [
        saved.pop(game.id)._replace(revision=game.revision + 1) if game.id in saved else None
        for _, game in changes
    ]


def _placeholders(rows: Sequence[Sized]) -> str:
    return ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
