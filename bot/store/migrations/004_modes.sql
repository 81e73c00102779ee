-- A game says whether it is a duel, where a missing level used to imply it.
ALTER TABLE games ADD COLUMN mode TEXT NOT NULL DEFAULT 'ai';
UPDATE games SET mode = 'duel' WHERE level IS NULL;

-- Each meaning of `deadline` gets a column of its own.
ALTER TABLE games ADD COLUMN expires_at INTEGER;   -- when it closes with no result
ALTER TABLE games ADD COLUMN move_due_at INTEGER;  -- when the player to move loses a duel
ALTER TABLE games ADD COLUMN rematch_offer_ends_at INTEGER;
UPDATE games SET expires_at = deadline WHERE ending IS NULL AND (invited = 1 OR mode = 'ai');
UPDATE games SET move_due_at = deadline WHERE ending IS NULL AND expires_at IS NULL;
UPDATE games SET rematch_offer_ends_at = deadline WHERE rematch_by IS NOT NULL;
DROP INDEX games_due;
ALTER TABLE games DROP COLUMN deadline;
CREATE INDEX games_due ON games (coalesce(move_due_at, expires_at)) WHERE ending IS NULL;

-- A release counted results in this trigger, which bot/store/finish.py replaces.
DROP TRIGGER IF EXISTS count_result;
