-- Owner: core

-- The people who have asked not to be named, by a digest.
CREATE TABLE nameless (member BLOB PRIMARY KEY) WITHOUT ROWID;

-- Their IDs, unless they have erased their record and not played since.
CREATE TABLE nameless_ids (user_id INTEGER PRIMARY KEY);

-- Owner: puzzles

-- Who has been at any puzzle in a server on each day, and when they last were.
CREATE TABLE puzzlers (
    guild_id INTEGER NOT NULL,
    day      INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, user_id)
) WITHOUT ROWID;
CREATE INDEX puzzlers_user ON puzzlers (user_id);
