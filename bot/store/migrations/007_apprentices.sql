-- A place is a server, or in guild 0 the channel of a DM. Each has one apprentice.
CREATE TABLE apprentices (
    place    INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    name     TEXT,
    age      INTEGER NOT NULL,  -- the games that it has played to the end
    log      BLOB NOT NULL      -- SelfPlayLog.pack() of those that taught it something
);

-- An apprentice's exact strength after each game that changed it.
CREATE TABLE apprentice_strengths (
    place           INTEGER NOT NULL,
    age             INTEGER NOT NULL,
    guild_id        INTEGER NOT NULL,
    beats_random    REAL NOT NULL,
    holds_perfect   REAL NOT NULL,
    loses_to_random REAL NOT NULL,
    PRIMARY KEY (place, age)
) WITHOUT ROWID;

CREATE TABLE teachers (
    place    INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    lessons  INTEGER NOT NULL,  -- this person's games that taught it something
    PRIMARY KEY (place, user_id)
) WITHOUT ROWID;

CREATE INDEX teachers_user ON teachers (user_id);

-- bot/domain/game.py explains these.
ALTER TABLE games ADD COLUMN ai_name TEXT;
ALTER TABLE games ADD COLUMN lesson TEXT;
ALTER TABLE games ADD COLUMN lesson_number INTEGER NOT NULL DEFAULT 0;
