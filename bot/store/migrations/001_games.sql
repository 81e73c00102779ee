-- Times are Unix seconds. User 0 is the AI, and guild 0 stands for DMs.
CREATE TABLE games (
    id         INTEGER PRIMARY KEY,
    guild_id   INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER,
    size       INTEGER NOT NULL,
    level      TEXT,             -- NULL in a duel
    x_id       INTEGER,
    o_id       INTEGER,
    seed       INTEGER NOT NULL,
    language   TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    moves      BLOB NOT NULL,    -- a byte for each move: its cell, from 0
    ending     TEXT,             -- NULL while the game is open
    winner     TEXT CHECK (winner IN ('X', 'O')),
    rematch_id INTEGER,
    revision   INTEGER NOT NULL
);

CREATE INDEX games_open ON games (guild_id, channel_id) WHERE ending IS NULL;

-- One log for each board size. A replacement gets a new id, which is how a bot notices it.
CREATE TABLE logs (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    size      INTEGER NOT NULL UNIQUE,
    stored_at INTEGER NOT NULL,
    x_wins    INTEGER NOT NULL,
    o_wins    INTEGER NOT NULL,
    draws     INTEGER NOT NULL,
    moves     BLOB NOT NULL      -- SelfPlayLog.pack()
);
