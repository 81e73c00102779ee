-- Owner: tournaments

ALTER TABLE tournaments ADD COLUMN scheduled_at INTEGER;
ALTER TABLE tournaments ADD COLUMN reminds INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN venue TEXT NOT NULL DEFAULT 'channel';
ALTER TABLE tournaments ADD COLUMN thread_id INTEGER;
ALTER TABLE tournaments ADD COLUMN drawn INTEGER NOT NULL DEFAULT 0;
-- When it was won, or 0 if it finished with no winner. NULL until that has been worked out.
ALTER TABLE tournaments ADD COLUMN won_at INTEGER;
CREATE UNIQUE INDEX tournaments_scheduled ON tournaments (guild_id, scheduled_at)
    WHERE scheduled_at IS NOT NULL;
CREATE INDEX tournaments_won ON tournaments (guild_id, won_at) WHERE stage = 'finished';

ALTER TABLE entrants ADD COLUMN untold INTEGER NOT NULL DEFAULT 0;
-- 'won' for a winner, and 'stripped' once they have been barred.
ALTER TABLE entrants ADD COLUMN title TEXT;
