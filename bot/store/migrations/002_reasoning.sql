-- The decision behind the AI's last move, as JSON, so that it outlives the log it came from.
ALTER TABLE games ADD COLUMN reasoning TEXT;
ALTER TABLE games ADD COLUMN helped INTEGER NOT NULL DEFAULT 0;

-- Moments that must survive a restart, by name.
CREATE TABLE moments (
    name TEXT PRIMARY KEY,
    at   INTEGER NOT NULL
) WITHOUT ROWID;
