import sqlite3
from contextlib import closing


def sql(path, query, *values):
    """Look at, or tamper with, a database from outside the bot."""
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(query, values).fetchall()


def load_dump(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
