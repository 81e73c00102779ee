-- Invitations, clocks, and the look that a game took from its server when it began.
ALTER TABLE games ADD COLUMN host_id INTEGER;      -- who sent the invitation
ALTER TABLE games ADD COLUMN invited INTEGER NOT NULL DEFAULT 0;  -- 1 until it is accepted
ALTER TABLE games ADD COLUMN rematch_by INTEGER;   -- who asked first, in a duel
ALTER TABLE games ADD COLUMN move_time INTEGER NOT NULL DEFAULT 86400;
ALTER TABLE games ADD COLUMN deadline INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN x_face TEXT NOT NULL DEFAULT '❌';
ALTER TABLE games ADD COLUMN o_face TEXT NOT NULL DEFAULT '⭕';
ALTER TABLE games ADD COLUMN colour INTEGER NOT NULL DEFAULT 5793266;
ALTER TABLE games ADD COLUMN reachable INTEGER NOT NULL DEFAULT 1;  -- 0 in a user install
ALTER TABLE games ADD COLUMN redraw_at INTEGER;    -- set while its message is known to be stale
UPDATE games SET deadline = :now + move_time WHERE ending IS NULL;

DROP INDEX games_open;
CREATE INDEX games_open ON games (guild_id, id) WHERE ending IS NULL;
CREATE INDEX games_due ON games (deadline) WHERE ending IS NULL;
CREATE INDEX games_stale ON games (redraw_at) WHERE redraw_at IS NOT NULL;
CREATE INDEX games_x ON games (x_id, ending);
CREATE INDEX games_o ON games (o_id, ending);

CREATE TABLE servers (
    guild_id INTEGER PRIMARY KEY,
    settings TEXT NOT NULL  -- JSON: the fields of ServerSettings
);

-- When a person was last pinged by an invitation.
CREATE TABLE pings (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;

CREATE TABLE tallies (
    user_id     INTEGER NOT NULL,
    guild_id    INTEGER NOT NULL,
    size        INTEGER NOT NULL,
    opponent    TEXT NOT NULL,  -- a level, or 'people'
    wins        INTEGER NOT NULL,
    draws       INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    helped      INTEGER NOT NULL,
    streak      INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id, size, opponent)
) WITHOUT ROWID;

-- Games that ended before there were records count too; streaks start here.
INSERT INTO tallies
SELECT max(x_id, o_id), guild_id, size, level,
       count(*) FILTER (WHERE winner = iif(x_id != 0, 'X', 'O')),
       count(*) FILTER (WHERE winner IS NULL),
       count(*) FILTER (WHERE winner = iif(x_id != 0, 'O', 'X')),
       sum(helped), 0, 0
FROM games WHERE ending IN ('line', 'draw', 'resigned') GROUP BY 1, 2, 3, 4;

CREATE TABLE ratings (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    mu       REAL NOT NULL,
    sigma    REAL NOT NULL,
    rivals   INTEGER NOT NULL,  -- different opponents, counted only as far as it takes to be ranked
    points   REAL NOT NULL,
    PRIMARY KEY (user_id, guild_id, size)
) WITHOUT ROWID;

CREATE INDEX ratings_order ON ratings (guild_id, size, rivals DESC, points DESC);

-- How much one person has lately played another. The rival is a digest, not an ID.
CREATE TABLE meetings (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    rival    BLOB NOT NULL,
    repeats  REAL NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id, size, rival)
) WITHOUT ROWID;
