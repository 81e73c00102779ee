-- Owner: ratings

-- The last monthly occasion that a server's schedule has acted on.
CREATE TABLE season_occasions (
    guild_id INTEGER PRIMARY KEY,
    at       INTEGER NOT NULL,
    season   INTEGER  -- the one that it closed, if any
);

-- Owner: solo

-- bot/features/solo/bests.py explains the columns.
CREATE TABLE ai_bests (
    guild_id   INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    user_id    INTEGER NOT NULL,
    strength   INTEGER NOT NULL,
    took       INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    PRIMARY KEY (guild_id, variant_id, user_id)
) WITHOUT ROWID;
CREATE INDEX ai_bests_user ON ai_bests (user_id);
