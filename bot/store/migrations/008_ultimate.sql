-- A variant that teaches itself has a row here once a retrain has beaten the shipped network.
CREATE TABLE networks (
    size      INTEGER PRIMARY KEY,
    id        INTEGER NOT NULL,  -- a replacement gets a new one, which is how a bot notices it
    stored_at INTEGER NOT NULL,
    weights   BLOB NOT NULL      -- TaughtNetwork.pack()
);

-- bot/domain/game.py explains this.
ALTER TABLE games ADD COLUMN picked INTEGER;
