-- bot/domain/game.py explains these.
ALTER TABLE games ADD COLUMN remind_at INTEGER;
ALTER TABLE games ADD COLUMN draw_by TEXT;
ALTER TABLE games ADD COLUMN old_message_id INTEGER;
ALTER TABLE games ADD COLUMN tournament_id INTEGER;
ALTER TABLE games ADD COLUMN x_points INTEGER;
ALTER TABLE games ADD COLUMN o_points INTEGER;
ALTER TABLE games ADD COLUMN x_change INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN o_change INTEGER NOT NULL DEFAULT 0;
UPDATE games SET remind_at = move_due_at - move_time / 4
WHERE move_due_at IS NOT NULL AND move_time >= 3600;
UPDATE games SET ended_at = started_at WHERE ending IS NOT NULL AND ended_at IS NULL;
CREATE INDEX games_to_remind ON games (remind_at) WHERE remind_at IS NOT NULL;
CREATE INDEX games_ended ON games (guild_id, ended_at, id) WHERE ended_at IS NOT NULL;

-- The people who have switched off the notices of slow duels.
CREATE TABLE quiet_people (user_id INTEGER PRIMARY KEY);

-- A person's name in a server when they last played with others there.
CREATE TABLE names (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    name     TEXT NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;

-- A rating starts afresh each season, and a tally never does, so a rating counts its own results.
ALTER TABLE ratings ADD COLUMN wins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN draws INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN losses INTEGER NOT NULL DEFAULT 0;
UPDATE ratings SET wins = t.wins, draws = t.draws, losses = t.losses FROM tallies AS t
WHERE t.user_id = ratings.user_id AND t.guild_id = ratings.guild_id AND t.size = ratings.size
AND t.opponent = 'people';
ALTER TABLE meetings ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
ALTER TABLE meetings ADD COLUMN lost REAL NOT NULL DEFAULT 0;  -- points, to this rival

-- The seasons that are closed, and their leaderboards.
CREATE TABLE seasons (
    guild_id  INTEGER NOT NULL,
    season    INTEGER NOT NULL,
    closed_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, season)
) WITHOUT ROWID;

CREATE TABLE season_places (
    guild_id INTEGER NOT NULL,
    season   INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    place    INTEGER NOT NULL,
    user_id  INTEGER,
    points   REAL NOT NULL,
    rivals   INTEGER NOT NULL,
    wins     INTEGER NOT NULL,
    draws    INTEGER NOT NULL,
    losses   INTEGER NOT NULL,
    PRIMARY KEY (guild_id, season, size, place)
) WITHOUT ROWID;

CREATE INDEX season_places_user ON season_places (user_id);

-- The member is a digest and not an ID, so that a sanction outlives an erasure.
CREATE TABLE sanctions (
    guild_id INTEGER NOT NULL,
    member   BLOB NOT NULL,
    barred   INTEGER NOT NULL,
    unranked INTEGER NOT NULL,
    PRIMARY KEY (guild_id, member)
) WITHOUT ROWID;

CREATE TABLE admin_acts (
    id       INTEGER PRIMARY KEY,  -- the interaction that confirmed it
    guild_id INTEGER NOT NULL,
    admin_id INTEGER,
    user_id  INTEGER,
    act      TEXT NOT NULL,
    at       INTEGER NOT NULL,
    refunded INTEGER NOT NULL      -- how many opponents got points back
);

CREATE INDEX admin_acts_guild ON admin_acts (guild_id, id);

-- A day is counted from 1970, in UTC. engine/puzzle.py and bot/domain/puzzle.py explain the rest.
CREATE TABLE puzzles (
    day    INTEGER PRIMARY KEY,
    size   INTEGER NOT NULL,
    moves  BLOB NOT NULL,
    length INTEGER NOT NULL,
    answer INTEGER NOT NULL
);

CREATE TABLE attempts (
    user_id    INTEGER NOT NULL,
    day        INTEGER NOT NULL,
    moves      BLOB NOT NULL,
    moves_left INTEGER NOT NULL,
    trail      TEXT NOT NULL,
    missed     BLOB NOT NULL,
    picked     INTEGER,
    PRIMARY KEY (user_id, day)
) WITHOUT ROWID;

CREATE TABLE solvers (
    guild_id INTEGER NOT NULL,
    day      INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, user_id)
) WITHOUT ROWID;

CREATE INDEX solvers_user ON solvers (user_id);

-- bot/domain/tournament.py explains these three.
CREATE TABLE tournaments (
    id         INTEGER PRIMARY KEY,
    guild_id   INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    size       INTEGER NOT NULL,
    move_time  INTEGER NOT NULL,
    rounds     INTEGER NOT NULL,
    language   TEXT NOT NULL,
    colour     INTEGER NOT NULL,
    reachable  INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    stage      TEXT NOT NULL,
    message_id INTEGER,
    untold     INTEGER NOT NULL,
    dms_from   INTEGER,
    check_at   INTEGER,
    revision   INTEGER NOT NULL
);

CREATE INDEX tournaments_to_check ON tournaments (check_at) WHERE check_at IS NOT NULL;
CREATE INDEX tournaments_open ON tournaments (guild_id) WHERE stage IN ('joining', 'playing');

CREATE TABLE entrants (
    tournament_id INTEGER NOT NULL,
    guild_id      INTEGER NOT NULL,
    number        INTEGER NOT NULL,
    user_id       INTEGER,
    status        TEXT NOT NULL,
    PRIMARY KEY (tournament_id, number)
) WITHOUT ROWID;

CREATE INDEX entrants_user ON entrants (user_id);

CREATE TABLE pairings (
    tournament_id INTEGER NOT NULL,
    guild_id      INTEGER NOT NULL,
    round         INTEGER NOT NULL,
    x             INTEGER NOT NULL,
    o             INTEGER,
    opener        INTEGER,
    game_id       INTEGER,
    outcome       TEXT,
    PRIMARY KEY (tournament_id, round, x)
) WITHOUT ROWID;
