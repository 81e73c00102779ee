-- From format 9 to format 10.

-- A game's clock and post get columns of their own, and what features note goes into `facts`.
ALTER TABLE games RENAME TO old_games;
CREATE TABLE games (
    id              INTEGER PRIMARY KEY,
    guild_id        INTEGER NOT NULL,
    variant_id      INTEGER NOT NULL,
    mode            TEXT NOT NULL,
    level           TEXT,
    x_id            INTEGER,
    o_id            INTEGER,
    seed            INTEGER NOT NULL,
    started_at      INTEGER NOT NULL,
    move_time       INTEGER NOT NULL,
    strength        INTEGER,
    host_id         INTEGER,
    invited         INTEGER NOT NULL DEFAULT 0,
    event_id        INTEGER,
    moves           BLOB NOT NULL,
    picked          INTEGER,
    draw_by         TEXT,
    reasoning       TEXT,
    helped          INTEGER NOT NULL DEFAULT 0,
    ending          TEXT,
    winner          TEXT CHECK (winner IN ('X', 'O')),
    ended_at        INTEGER,
    facts           TEXT,
    revision        INTEGER NOT NULL,
    language        TEXT NOT NULL,
    x_face          TEXT NOT NULL DEFAULT '❌',
    o_face          TEXT NOT NULL DEFAULT '⭕',
    colour          INTEGER NOT NULL DEFAULT 5793266,
    ai_name         TEXT,
    due_at          INTEGER,
    warn_at         INTEGER,
    paused          INTEGER NOT NULL DEFAULT 0,
    channel_id      INTEGER NOT NULL,
    editable        INTEGER NOT NULL DEFAULT 1,
    message_id      INTEGER,
    send_at         INTEGER,
    old_message_id  INTEGER,
    lapses_at       INTEGER,
    late_edit_until INTEGER NOT NULL DEFAULT 0,
    unchecked       INTEGER NOT NULL DEFAULT 0,
    fresh_turn_ply  INTEGER,
    ping            TEXT,
    ping_side       TEXT,
    notice_id       INTEGER,
    notice_channel_id INTEGER,
    notice_outdated INTEGER NOT NULL DEFAULT 0
);
INSERT INTO games SELECT
    id, guild_id, size, mode, level, x_id, o_id, seed, started_at, move_time, NULL, host_id, invited,
    tournament_id, moves, picked, draw_by, reasoning, helped, ending, winner, ended_at,
    -- Each fact starts with a comma, and is NULL if any of its values is.
    nullif('{' || substr(
        coalesce(', "lesson": {"kind": "' || lesson || '", "number": ' || lesson_number || '}', '')
        || coalesce(', "rematch_id": ' || rematch_id, '')
        || coalesce(
            ', "rematch_offer": {"by": "' || CASE rematch_by WHEN x_id THEN 'X' WHEN o_id THEN 'O' END
            || '", "ends_at": ' || rematch_offer_ends_at || '}', '')
        || coalesce(', "ratings": {' || nullif(substr(
            coalesce(', "X": {"points": ' || x_points || ', "change": ' || x_change || '}', '')
            || coalesce(', "O": {"points": ' || o_points || ', "change": ' || o_change || '}', ''),
            3), '') || '}', ''),
        3) || '}', '{}'),
    revision, language, x_face, o_face, colour, ai_name,
    iif(ending IS NULL, coalesce(move_due_at, expires_at), NULL), remind_at, hidden,
    channel_id, reachable, message_id, redraw_at, old_message_id, rematch_offer_ends_at,
    doubt_until, iif(reachable = 0 AND ending IS NULL, 1, 0), CAST(NULL AS INTEGER),
    CASE WHEN ping_id IS NULL OR ending IS NOT NULL THEN NULL WHEN invited != 0 THEN 'invited'
        WHEN move_time >= 3600 AND length(moves) > 0
            AND ping_id = iif(length(moves) % 2 = 0, x_id, o_id) THEN 'turn'
        ELSE 'playing' END,
    CASE ping_id WHEN x_id THEN 'X' WHEN o_id THEN 'O' END,
    CAST(NULL AS INTEGER), CAST(NULL AS INTEGER), 0
FROM old_games;
DROP TABLE old_games;
CREATE INDEX games_open ON games (guild_id, id) WHERE ending IS NULL;
CREATE INDEX games_due ON games (due_at) WHERE ending IS NULL;
CREATE INDEX games_to_warn ON games (warn_at) WHERE warn_at IS NOT NULL;
CREATE INDEX games_outbox ON games (send_at)
    WHERE send_at IS NOT NULL AND (editable = 1 OR ping IS NOT NULL OR notice_outdated = 1);
CREATE INDEX games_ended ON games (guild_id, ended_at, id) WHERE ended_at IS NOT NULL;
CREATE INDEX games_x ON games (x_id, ending) WHERE x_id != 0;
CREATE INDEX games_o ON games (o_id, ending) WHERE o_id != 0;

CREATE TABLE quiet_erased (member BLOB PRIMARY KEY) WITHOUT ROWID;

-- The two sanctions have different owners.
CREATE TABLE bars (
    guild_id INTEGER NOT NULL,
    member   BLOB NOT NULL,
    PRIMARY KEY (guild_id, member)
) WITHOUT ROWID;
CREATE TABLE unranked (
    guild_id INTEGER NOT NULL,
    member   BLOB NOT NULL,
    PRIMARY KEY (guild_id, member)
) WITHOUT ROWID;
INSERT INTO bars SELECT guild_id, member FROM sanctions WHERE barred != 0;
INSERT INTO unranked SELECT guild_id, member FROM sanctions WHERE unranked != 0;
DROP TABLE sanctions;

-- Points now follow from mu alone, so each mu moves to where it gives the points that were stored.
UPDATE ratings SET mu = 25 + (points - 1000) * 0.025;
CREATE TABLE leavers (
    guild_id INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id)
) WITHOUT ROWID;
ALTER TABLE admin_acts ADD COLUMN season INTEGER NOT NULL DEFAULT 0;

ALTER TABLE logs RENAME COLUMN size TO variant_id;
ALTER TABLE log_parts RENAME COLUMN size TO variant_id;
ALTER TABLE networks RENAME COLUMN size TO variant_id;
ALTER TABLE tallies RENAME COLUMN size TO variant_id;
ALTER TABLE puzzles RENAME COLUMN size TO variant_id;
ALTER TABLE ratings RENAME COLUMN size TO variant_id;
ALTER TABLE meetings RENAME COLUMN size TO variant_id;
ALTER TABLE season_places RENAME COLUMN size TO variant_id;
ALTER TABLE tournaments RENAME COLUMN size TO variant_id;

ALTER TABLE tournaments RENAME COLUMN reachable TO editable;
ALTER TABLE entrants ADD COLUMN awaits_dm INTEGER NOT NULL DEFAULT 0;
UPDATE entrants SET awaits_dm = 1 WHERE status = 'playing'
    AND number >= (SELECT dms_from FROM tournaments WHERE id = tournament_id AND untold = 1);
UPDATE tournaments SET untold = 0 WHERE dms_from IS NOT NULL;
ALTER TABLE tournaments DROP COLUMN dms_from;
ALTER TABLE tournaments ADD COLUMN refused_dms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN notices TEXT NOT NULL DEFAULT '[]';
ALTER TABLE pairings ADD COLUMN untold INTEGER NOT NULL DEFAULT 0;
-- An opponent's absence was worth a whole point, and nobody loses one that they have been given.
UPDATE pairings SET outcome = 'o_won' WHERE outcome = 'x_absent';
UPDATE pairings SET outcome = 'x_won' WHERE outcome = 'o_absent';
ALTER TABLE tournaments RENAME COLUMN check_at TO send_at;
DROP INDEX tournaments_to_check;
CREATE INDEX tournaments_outbox ON tournaments (send_at) WHERE send_at IS NOT NULL;
ALTER TABLE solvers ADD COLUMN solved INTEGER NOT NULL DEFAULT 1;
CREATE TABLE spent_tries (
    day    INTEGER NOT NULL,
    player BLOB NOT NULL,
    misses INTEGER NOT NULL,
    PRIMARY KEY (day, player)
) WITHOUT ROWID;
CREATE TABLE closed_places (
    guild_id   INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    since      INTEGER NOT NULL,
    PRIMARY KEY (guild_id, channel_id)
) WITHOUT ROWID;
CREATE TABLE ai_ratings (
    user_id    INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    points     INTEGER NOT NULL,
    evidence   REAL NOT NULL,
    games      INTEGER NOT NULL,
    earlier    TEXT NOT NULL,
    PRIMARY KEY (user_id, variant_id)
) WITHOUT ROWID;
CREATE TABLE apprentice_milestones (
    place     INTEGER NOT NULL,
    milestone TEXT NOT NULL,
    guild_id  INTEGER NOT NULL,
    age       INTEGER NOT NULL,
    earned_at INTEGER,
    PRIMARY KEY (place, milestone)
) WITHOUT ROWID;
-- A milestone that a stored curve ever reached is earned.
INSERT INTO apprentice_milestones (place, milestone, guild_id, age)
SELECT place, milestone, min(guild_id), min(age) FROM (
    SELECT place, 'beats_random' AS milestone, guild_id, age FROM apprentice_strengths WHERE beats_random >= 0.75
    UNION ALL SELECT place, 'holds_half', guild_id, age FROM apprentice_strengths WHERE holds_perfect >= 0.5
    UNION ALL SELECT place, 'holds_most', guild_id, age FROM apprentice_strengths WHERE holds_perfect >= 0.9
    UNION ALL SELECT place, 'unbeatable', guild_id, age FROM apprentice_strengths WHERE loses_to_random = 0
) AS reached GROUP BY place, milestone;
CREATE TABLE rules_told (
    user_id INTEGER NOT NULL,
    rule    TEXT NOT NULL,
    game_id INTEGER NOT NULL,
    PRIMARY KEY (user_id, rule)
) WITHOUT ROWID;
-- Whoever has played Ultimate already is no newcomer.
INSERT INTO rules_told SELECT user_id, rule, 0 FROM (
    SELECT user_id FROM tallies WHERE variant_id = 9
    UNION SELECT x_id FROM games WHERE variant_id = 9 AND x_id != 0 AND length(moves) > 0
    UNION SELECT o_id FROM games WHERE variant_id = 9 AND o_id != 0 AND length(moves) > 1
) AS players, (SELECT 'sends' AS rule UNION SELECT 'closed' UNION SELECT 'free') AS rules;
CREATE TABLE practice (
    user_id     INTEGER NOT NULL,
    variant_id  INTEGER NOT NULL,
    rating      INTEGER NOT NULL,
    solved      INTEGER NOT NULL DEFAULT 0,
    failed      INTEGER NOT NULL DEFAULT 0,
    seen        BLOB NOT NULL,
    since_own   INTEGER NOT NULL DEFAULT 0,
    is_latest   INTEGER NOT NULL DEFAULT 0,
    searched_at INTEGER NOT NULL DEFAULT 0,
    searched_id INTEGER NOT NULL DEFAULT 0,
    id          INTEGER NOT NULL,
    start       BLOB NOT NULL,
    length      INTEGER NOT NULL,
    answer      INTEGER NOT NULL,
    difficulty  INTEGER,
    gained      INTEGER,
    moves       BLOB NOT NULL,
    moves_left  INTEGER NOT NULL,
    trail       TEXT NOT NULL,
    missed      BLOB NOT NULL,
    picked      INTEGER,
    PRIMARY KEY (user_id, variant_id)
);
CREATE TABLE missed_wins (
    user_id    INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL,
    start      BLOB NOT NULL,
    length     INTEGER NOT NULL,
    answer     INTEGER NOT NULL,
    PRIMARY KEY (user_id, variant_id)
) WITHOUT ROWID;
CREATE TABLE practice_stock (
    variant_id INTEGER NOT NULL,
    slot       INTEGER NOT NULL,
    start      BLOB NOT NULL,
    length     INTEGER NOT NULL,
    answer     INTEGER NOT NULL,
    difficulty INTEGER NOT NULL,
    PRIMARY KEY (variant_id, slot)
) WITHOUT ROWID;

CREATE TABLE schedules (
    guild_id INTEGER PRIMARY KEY,
    plan     TEXT NOT NULL,
    turns    TEXT NOT NULL,
    send_at  INTEGER
);
CREATE INDEX schedules_outbox ON schedules (send_at) WHERE send_at IS NOT NULL;

CREATE TABLE nameless (member BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE nameless_ids (user_id INTEGER PRIMARY KEY);

CREATE TABLE puzzlers (
    guild_id INTEGER NOT NULL,
    day      INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, user_id)
) WITHOUT ROWID;
CREATE INDEX puzzlers_user ON puzzlers (user_id);

CREATE INDEX games_duels ON games (guild_id, channel_id) WHERE ending IS NULL AND mode = 'duel';

CREATE TABLE season_occasions (
    guild_id INTEGER PRIMARY KEY,
    at       INTEGER NOT NULL,
    season   INTEGER  -- the one that it closed, if any
);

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

CREATE TABLE active_weeks (
    guild_id INTEGER NOT NULL,
    week     INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    PRIMARY KEY (guild_id, week, user_id)
) WITHOUT ROWID;
CREATE INDEX active_weeks_user ON active_weeks (user_id);
CREATE TABLE first_weeks (
    guild_id INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    week     INTEGER NOT NULL,  -- 0 if their first game was deleted before weeks were kept
    PRIMARY KEY (guild_id, user_id)
) WITHOUT ROWID;
CREATE INDEX first_weeks_user ON first_weeks (user_id);
-- The weeks are filled from the games that are kept.
CREATE TEMPORARY TABLE seats AS
SELECT guild_id, user_id, ended_at - (ended_at + 259200) % 604800 AS week FROM (
    SELECT guild_id, x_id AS user_id, ended_at, ending FROM games
    UNION ALL SELECT guild_id, o_id, ended_at, ending FROM games
) AS either
WHERE guild_id != 0 AND user_id != 0 AND ended_at IS NOT NULL
AND ending IN ('line', 'draw', 'resigned', 'timeout', 'agreed');
INSERT INTO active_weeks SELECT DISTINCT guild_id, week, user_id FROM seats
WHERE week > (SELECT max(week) - 6 * 604800 FROM seats);
-- Whoever has more results than games began before the oldest that is kept.
INSERT INTO first_weeks SELECT guild_id, user_id, iif(sum(lost) > 0, 0, coalesce(min(week), 0)) FROM (
    SELECT guild_id, user_id, week, -1 AS lost FROM seats
    UNION ALL SELECT guild_id, user_id, NULL, wins + draws + losses FROM tallies WHERE guild_id != 0
) AS results GROUP BY guild_id, user_id;
DROP TABLE seats;

CREATE TABLE rewards (
    guild_id INTEGER PRIMARY KEY,
    send_at  INTEGER,
    revision INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX rewards_outbox ON rewards (send_at) WHERE send_at IS NOT NULL;
CREATE TABLE reward_roles (
    guild_id INTEGER NOT NULL,
    title    TEXT NOT NULL,
    role_id  INTEGER NOT NULL,
    PRIMARY KEY (guild_id, title)
) WITHOUT ROWID;
CREATE TABLE awards (
    guild_id INTEGER NOT NULL,
    role_id  INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    given    INTEGER NOT NULL DEFAULT 0,
    trouble  TEXT,
    check_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, role_id, user_id)
) WITHOUT ROWID;
CREATE INDEX awards_user ON awards (user_id);
CREATE TABLE erased_awards (
    guild_id  INTEGER NOT NULL,
    role_id   INTEGER NOT NULL,
    member_id INTEGER NOT NULL,
    erased_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, role_id, member_id)
) WITHOUT ROWID;

ALTER TABLE tournaments ADD COLUMN scheduled_at INTEGER;
ALTER TABLE tournaments ADD COLUMN reminds INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN venue TEXT NOT NULL DEFAULT 'channel';
ALTER TABLE tournaments ADD COLUMN thread_id INTEGER;
ALTER TABLE tournaments ADD COLUMN drawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN won_at INTEGER;
CREATE UNIQUE INDEX tournaments_scheduled ON tournaments (guild_id, scheduled_at)
    WHERE scheduled_at IS NOT NULL;
CREATE INDEX tournaments_won ON tournaments (guild_id, won_at) WHERE stage = 'finished';
ALTER TABLE entrants ADD COLUMN untold INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN title TEXT;
