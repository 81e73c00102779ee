-- A duel's clock runs only while its turn is on screen. bot/domain/game.py explains each column.
ALTER TABLE games ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN doubt_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN ping_id INTEGER;
ALTER TABLE games ADD COLUMN ended_at INTEGER;  -- NULL too if it ended in an earlier format
UPDATE games SET hidden = 1, expires_at = move_due_at + 7 * 24 * 3600, move_due_at = NULL
WHERE move_due_at IS NOT NULL AND redraw_at IS NOT NULL;
UPDATE games SET redraw_at = move_due_at WHERE move_due_at IS NOT NULL;

-- This index is the queue of edits.
DROP INDEX games_stale;
CREATE INDEX games_to_redraw ON games (redraw_at) WHERE redraw_at IS NOT NULL AND reachable = 1;

-- For each shard, the time up to which its games' clocks have rightly run.
CREATE TABLE heartbeats (
    shard       INTEGER PRIMARY KEY,
    shard_count INTEGER NOT NULL,
    at          INTEGER NOT NULL
);
INSERT INTO heartbeats SELECT 0, 1, at FROM moments WHERE name = 'alive';

-- The servers that the bot is in, or was removed from lately.
CREATE TABLE memberships (
    guild_id INTEGER PRIMARY KEY,
    left_at  INTEGER
);

-- Ranked players come first, and each group is in order of points.
DROP INDEX ratings_order;
CREATE INDEX ratings_order ON ratings (
    guild_id, size, (rivals >= 3) DESC, points DESC, user_id, rivals
);

-- A large log is written in parts, so that moves can be saved in between. `logs.moves` holds the
-- first part, and the rest are the rows here that have its `upload`.
ALTER TABLE logs ADD COLUMN upload INTEGER NOT NULL DEFAULT 0;
CREATE TABLE log_parts (
    size   INTEGER NOT NULL,
    upload INTEGER NOT NULL,
    number INTEGER NOT NULL,
    bytes  BLOB NOT NULL,
    PRIMARY KEY (size, upload, number)
);
