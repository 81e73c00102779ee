-- Owner: history

-- A week is the time at which its Monday begins, in UTC. These outlive the games that they count.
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

-- Only for the upgrade, from here to the next owner.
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

-- Owner: rewards

-- When each server's reward roles are next to be brought into line.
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

-- bot/features/rewards/rules.py explains the columns.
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

-- A role that is still to be taken from someone who has erased their record. It stays an hour at most.
CREATE TABLE erased_awards (
    guild_id  INTEGER NOT NULL,
    role_id   INTEGER NOT NULL,
    member_id INTEGER NOT NULL,
    erased_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, role_id, member_id)
) WITHOUT ROWID;
