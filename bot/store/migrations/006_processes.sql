-- The processes that share the shards. One that stops renewing its row has lost its lease.
CREATE TABLE processes (
    id      INTEGER PRIMARY KEY,
    seen_at INTEGER NOT NULL,
    leaving INTEGER NOT NULL
);

-- A shard's owner runs its clocks and edits. Process 0 is a bot that runs alone.
ALTER TABLE heartbeats ADD COLUMN owner INTEGER NOT NULL DEFAULT 0;
ALTER TABLE heartbeats ADD COLUMN heir INTEGER;  -- who is logging in to take it over

-- The interactions of the last minutes. Whichever process adds one answers it.
CREATE TABLE claims (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL
);

-- Nobody looks up the AI's games, and so many of them make PostgreSQL pass these indexes over.
DROP INDEX games_x;
DROP INDEX games_o;
CREATE INDEX games_x ON games (x_id, ending) WHERE x_id != 0;
CREATE INDEX games_o ON games (o_id, ending) WHERE o_id != 0;
