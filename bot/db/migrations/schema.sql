-- Today's format. Each heading names the owner of the tables below it: the core, or a feature.
-- Times are Unix seconds. User 0 is the AI, and guild 0 stands for DMs.

-- Owner: core

-- bot/games/game.py explains the columns.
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
    moves           BLOB NOT NULL,  -- a byte for each move: its cell, from 0
    picked          INTEGER,
    draw_by         TEXT,
    reasoning       TEXT,
    helped          INTEGER NOT NULL DEFAULT 0,
    ending          TEXT,           -- NULL while the game is open
    winner          TEXT CHECK (winner IN ('X', 'O')),
    ended_at        INTEGER,
    facts           TEXT,           -- a JSON object
    revision        INTEGER NOT NULL,
    -- Its look
    language        TEXT NOT NULL,
    x_face          TEXT NOT NULL DEFAULT '❌',
    o_face          TEXT NOT NULL DEFAULT '⭕',
    colour          INTEGER NOT NULL DEFAULT 5793266,
    ai_name         TEXT,
    -- Its clock (bot/games/clock.py)
    due_at          INTEGER,
    warn_at         INTEGER,
    paused          INTEGER NOT NULL DEFAULT 0,
    -- Its post (bot/games/post.py)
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
CREATE INDEX games_open ON games (guild_id, id) WHERE ending IS NULL;
CREATE INDEX games_duels ON games (guild_id, channel_id) WHERE ending IS NULL AND mode = 'duel';
CREATE INDEX games_due ON games (due_at) WHERE ending IS NULL;
CREATE INDEX games_to_warn ON games (warn_at) WHERE warn_at IS NOT NULL;
CREATE INDEX games_outbox ON games (send_at)
    WHERE send_at IS NOT NULL AND (editable = 1 OR ping IS NOT NULL OR notice_outdated = 1);
CREATE INDEX games_ended ON games (guild_id, ended_at, id) WHERE ended_at IS NOT NULL;
-- Nobody looks up the AI's games, and so many of them would make PostgreSQL pass these over.
CREATE INDEX games_x ON games (x_id, ending) WHERE x_id != 0;
CREATE INDEX games_o ON games (o_id, ending) WHERE o_id != 0;

CREATE TABLE servers (
    guild_id INTEGER PRIMARY KEY,
    settings TEXT NOT NULL  -- JSON: the fields of GuildSettings
);

-- The servers that the bot is in, or was removed from lately.
CREATE TABLE memberships (
    guild_id INTEGER PRIMARY KEY,
    left_at  INTEGER
);

CREATE TABLE names (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    name     TEXT NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;

-- The people who have switched off the notices of slow duels.
CREATE TABLE quiet_people (user_id INTEGER PRIMARY KEY);

-- Those of them who have erased their record, by a digest.
CREATE TABLE quiet_erased (member BLOB PRIMARY KEY) WITHOUT ROWID;

-- One log for each variant. A replacement gets a new id, which is how a bot notices it.
CREATE TABLE logs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    variant_id INTEGER NOT NULL UNIQUE,
    stored_at  INTEGER NOT NULL,
    x_wins     INTEGER NOT NULL,
    o_wins     INTEGER NOT NULL,
    draws      INTEGER NOT NULL,
    moves      BLOB NOT NULL,  -- the first part of SelfPlayLog.pack()
    upload     INTEGER NOT NULL DEFAULT 0
);

-- The rest of a large log, which is written in parts so that moves can be saved in between.
CREATE TABLE log_parts (
    variant_id INTEGER NOT NULL,
    upload     INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    bytes      BLOB NOT NULL,
    PRIMARY KEY (variant_id, upload, number)
);

-- A variant that teaches itself has a row here once a retrain has beaten the shipped network.
CREATE TABLE networks (
    variant_id INTEGER PRIMARY KEY,
    id         INTEGER NOT NULL,  -- a replacement gets a new one, which is how a bot notices it
    stored_at  INTEGER NOT NULL,
    weights    BLOB NOT NULL      -- TaughtNetwork.pack()
);

-- Times that must survive a restart, by name.
CREATE TABLE moments (
    name TEXT PRIMARY KEY,
    at   INTEGER NOT NULL
) WITHOUT ROWID;

-- For each shard, the time up to which its deadlines have rightly run, and who holds its lease.
CREATE TABLE heartbeats (
    shard       INTEGER PRIMARY KEY,
    shard_count INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    owner       INTEGER NOT NULL DEFAULT 0,  -- process 0 is a bot that runs alone
    heir        INTEGER                      -- who is logging in to take it over
);

-- The threads in which nobody can play for now, and with channel 0, the servers.
CREATE TABLE closed_places (
    guild_id   INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    since      INTEGER NOT NULL,
    PRIMARY KEY (guild_id, channel_id)
) WITHOUT ROWID;

-- The processes that share the shards. One that stops renewing its row has lost its lease.
CREATE TABLE processes (
    id      INTEGER PRIMARY KEY,
    seen_at INTEGER NOT NULL,
    leaving INTEGER NOT NULL
);

-- The interactions of the last minutes. Whichever process adds one answers it.
CREATE TABLE claims (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL
);

-- The people who have asked not to be named, by a digest.
CREATE TABLE nameless (member BLOB PRIMARY KEY) WITHOUT ROWID;

-- Their IDs, unless they have erased their record and not played since.
CREATE TABLE nameless_ids (user_id INTEGER PRIMARY KEY);

-- Owner: apprentice

-- A place is a server, or in guild 0 the channel of a DM. Each has one apprentice.
CREATE TABLE apprentices (
    place    INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    name     TEXT,
    age      INTEGER NOT NULL,  -- the games that it has played to the end
    log      BLOB NOT NULL      -- SelfPlayLog.pack() of those that taught it something
);

-- Its exact strength after each game that changed it.
CREATE TABLE apprentice_strengths (
    place           INTEGER NOT NULL,
    age             INTEGER NOT NULL,
    guild_id        INTEGER NOT NULL,
    beats_random    REAL NOT NULL,
    holds_perfect   REAL NOT NULL,
    loses_to_random REAL NOT NULL,
    PRIMARY KEY (place, age)
) WITHOUT ROWID;

CREATE TABLE teachers (
    place    INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    lessons  INTEGER NOT NULL,  -- this person's games that taught it something
    PRIMARY KEY (place, user_id)
) WITHOUT ROWID;
CREATE INDEX teachers_user ON teachers (user_id);

CREATE TABLE apprentice_milestones (
    place     INTEGER NOT NULL,
    milestone TEXT NOT NULL,
    guild_id  INTEGER NOT NULL,
    age       INTEGER NOT NULL,  -- the game in which it was first reached
    earned_at INTEGER,           -- NULL if that was before dates were kept
    PRIMARY KEY (place, milestone)
) WITHOUT ROWID;

-- Owner: club

-- bot/features/club/rules.py explains the two JSON objects.
CREATE TABLE schedules (
    guild_id INTEGER PRIMARY KEY,
    plan     TEXT NOT NULL,
    turns    TEXT NOT NULL,
    send_at  INTEGER
);
CREATE INDEX schedules_outbox ON schedules (send_at) WHERE send_at IS NOT NULL;

-- Owner: duels

-- When a person was last pinged by an invitation.
CREATE TABLE pings (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) WITHOUT ROWID;

-- Owner: history

CREATE TABLE tallies (
    user_id     INTEGER NOT NULL,
    guild_id    INTEGER NOT NULL,
    variant_id  INTEGER NOT NULL,
    opponent    TEXT NOT NULL,  -- a level, or 'people'
    wins        INTEGER NOT NULL,
    draws       INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    helped      INTEGER NOT NULL,
    streak      INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id, variant_id, opponent)
) WITHOUT ROWID;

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

-- Owner: moderation

-- The member is a digest and not an ID, so that a bar outlives an erasure.
CREATE TABLE bars (
    guild_id INTEGER NOT NULL,
    member   BLOB NOT NULL,
    PRIMARY KEY (guild_id, member)
) WITHOUT ROWID;

CREATE TABLE admin_acts (
    id       INTEGER PRIMARY KEY,  -- the interaction that confirmed it
    guild_id INTEGER NOT NULL,
    admin_id INTEGER,
    user_id  INTEGER,
    act      TEXT NOT NULL,
    at       INTEGER NOT NULL,
    refunded INTEGER NOT NULL,     -- how many opponents got points back
    season   INTEGER NOT NULL DEFAULT 0  -- the closed one that the member was taken off
);
CREATE INDEX admin_acts_guild ON admin_acts (guild_id, id);

-- Owner: primer

CREATE TABLE rules_told (
    user_id INTEGER NOT NULL,
    rule    TEXT NOT NULL,     -- one of Ultimate's: 'sends', 'closed' or 'free'
    game_id INTEGER NOT NULL,  -- the game that explained it, or 0 for an earlier release
    PRIMARY KEY (user_id, rule)
) WITHOUT ROWID;

-- Owner: puzzles

-- A day is counted from 1970, in UTC. engine/puzzle explains the rest.
CREATE TABLE puzzles (
    day        INTEGER PRIMARY KEY,
    variant_id INTEGER NOT NULL,
    moves      BLOB NOT NULL,
    length     INTEGER NOT NULL,
    answer     INTEGER NOT NULL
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

-- The wrong moves in an erased attempt, until its puzzle closes. The player is a digest, not an ID.
CREATE TABLE spent_tries (
    day    INTEGER NOT NULL,
    player BLOB NOT NULL,
    misses INTEGER NOT NULL,
    PRIMARY KEY (day, player)
) WITHOUT ROWID;

-- Who has finished a day's puzzle in a server, and whether they solved it.
CREATE TABLE solvers (
    guild_id INTEGER NOT NULL,
    day      INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    solved   INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (guild_id, day, user_id)
) WITHOUT ROWID;
CREATE INDEX solvers_user ON solvers (user_id);

-- A person's puzzle rating on one board, and their latest practice puzzle there.
-- bot/features/puzzles/practice/rules.py explains the columns.
CREATE TABLE practice (
    user_id     INTEGER NOT NULL,
    variant_id  INTEGER NOT NULL,
    rating      INTEGER NOT NULL,
    solved      INTEGER NOT NULL DEFAULT 0,
    failed      INTEGER NOT NULL DEFAULT 0,
    seen        BLOB NOT NULL,
    since_own   INTEGER NOT NULL DEFAULT 0,
    is_latest   INTEGER NOT NULL DEFAULT 0,  -- the board that they asked for last
    -- The end and the ID of the last of their games that was searched for a missed win
    searched_at INTEGER NOT NULL DEFAULT 0,
    searched_id INTEGER NOT NULL DEFAULT 0,
    -- The puzzle
    id          INTEGER NOT NULL,
    start       BLOB NOT NULL,  -- the moves that lead to its position
    length      INTEGER NOT NULL,
    answer      INTEGER NOT NULL,
    difficulty  INTEGER,
    gained      INTEGER,
    -- Their attempt at it
    moves       BLOB NOT NULL,
    moves_left  INTEGER NOT NULL,
    trail       TEXT NOT NULL,
    missed      BLOB NOT NULL,
    picked      INTEGER,
    PRIMARY KEY (user_id, variant_id)
);

-- A puzzle from a person's own game in that server, until they have been given it.
CREATE TABLE missed_wins (
    user_id    INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL,
    start      BLOB NOT NULL,
    length     INTEGER NOT NULL,
    answer     INTEGER NOT NULL,
    PRIMARY KEY (user_id, variant_id)
) WITHOUT ROWID;

-- Each takes the place of the shipped puzzle with that number, in engine/puzzle/stock.csv.
CREATE TABLE practice_stock (
    variant_id INTEGER NOT NULL,
    slot       INTEGER NOT NULL,
    start      BLOB NOT NULL,
    length     INTEGER NOT NULL,
    answer     INTEGER NOT NULL,
    difficulty INTEGER NOT NULL,
    PRIMARY KEY (variant_id, slot)
) WITHOUT ROWID;

-- Who has been at any puzzle in a server on each day, and when they last were.
CREATE TABLE puzzlers (
    guild_id INTEGER NOT NULL,
    day      INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, user_id)
) WITHOUT ROWID;
CREATE INDEX puzzlers_user ON puzzlers (user_id);

-- Owner: ratings

-- A rating starts afresh each season, and a tally never does, so a rating counts its own results.
CREATE TABLE ratings (
    user_id    INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    mu         REAL NOT NULL,
    sigma      REAL NOT NULL,
    rivals     INTEGER NOT NULL,  -- different opponents, counted only as far as it takes to be ranked
    points     REAL NOT NULL,
    wins       INTEGER NOT NULL DEFAULT 0,
    draws      INTEGER NOT NULL DEFAULT 0,
    losses     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (user_id, guild_id, variant_id)
) WITHOUT ROWID;
-- Ranked players come first, and each group is in order of points.
CREATE INDEX ratings_order ON ratings (
    guild_id, variant_id, (rivals >= 3) DESC, points DESC, user_id, rivals
);

-- How much one person has lately played another. The rival is a digest, not an ID.
CREATE TABLE meetings (
    user_id    INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    rival      BLOB NOT NULL,
    repeats    REAL NOT NULL,
    at         INTEGER NOT NULL,
    season     INTEGER NOT NULL DEFAULT 1,
    lost       REAL NOT NULL DEFAULT 0,  -- points, to this rival
    PRIMARY KEY (user_id, guild_id, variant_id, rival)
) WITHOUT ROWID;

-- Those whom an admin has taken off the rankings. The member is a digest, as in bars.
CREATE TABLE unranked (
    guild_id INTEGER NOT NULL,
    member   BLOB NOT NULL,
    PRIMARY KEY (guild_id, member)
) WITHOUT ROWID;

-- Those with a rating who were not in the server when Discord was last asked.
CREATE TABLE leavers (
    guild_id INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id)
) WITHOUT ROWID;

-- The seasons that are closed, and their leaderboards.
CREATE TABLE seasons (
    guild_id  INTEGER NOT NULL,
    season    INTEGER NOT NULL,
    closed_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, season)
) WITHOUT ROWID;

CREATE TABLE season_places (
    guild_id   INTEGER NOT NULL,
    season     INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    place      INTEGER NOT NULL,
    user_id    INTEGER,
    points     REAL NOT NULL,
    rivals     INTEGER NOT NULL,
    wins       INTEGER NOT NULL,
    draws      INTEGER NOT NULL,
    losses     INTEGER NOT NULL,
    PRIMARY KEY (guild_id, season, variant_id, place)
) WITHOUT ROWID;
CREATE INDEX season_places_user ON season_places (user_id);

-- The last monthly occasion that a server's schedule has acted on.
CREATE TABLE season_occasions (
    guild_id INTEGER PRIMARY KEY,
    at       INTEGER NOT NULL,
    season   INTEGER  -- the one that it closed, if any
);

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

-- Owner: solo

-- bot/features/solo/rules.py explains the columns.
CREATE TABLE ai_ratings (
    user_id    INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    points     INTEGER NOT NULL,
    evidence   REAL NOT NULL,
    games      INTEGER NOT NULL,
    earlier    TEXT NOT NULL,
    PRIMARY KEY (user_id, variant_id)
) WITHOUT ROWID;

-- bot/features/solo/bests.py explains the columns.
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

-- Owner: tournaments

-- bot/features/tournaments/rules.py explains these three.
CREATE TABLE tournaments (
    id         INTEGER PRIMARY KEY,
    guild_id   INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    move_time  INTEGER NOT NULL,
    rounds     INTEGER NOT NULL,
    language   TEXT NOT NULL,
    colour     INTEGER NOT NULL,
    editable   INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    stage      TEXT NOT NULL,
    message_id INTEGER,
    untold     INTEGER NOT NULL,
    send_at    INTEGER,
    revision   INTEGER NOT NULL,
    refused_dms INTEGER NOT NULL DEFAULT 0,
    notices    TEXT NOT NULL DEFAULT '[]',
    scheduled_at INTEGER,
    reminds    INTEGER NOT NULL DEFAULT 0,
    venue      TEXT NOT NULL DEFAULT 'channel',
    thread_id  INTEGER,
    drawn      INTEGER NOT NULL DEFAULT 0,
    won_at     INTEGER  -- 0 if it finished with no winner, and NULL until that has been worked out
);
CREATE UNIQUE INDEX tournaments_scheduled ON tournaments (guild_id, scheduled_at)
    WHERE scheduled_at IS NOT NULL;
CREATE INDEX tournaments_won ON tournaments (guild_id, won_at) WHERE stage = 'finished';
CREATE INDEX tournaments_outbox ON tournaments (send_at) WHERE send_at IS NOT NULL;
CREATE INDEX tournaments_open ON tournaments (guild_id) WHERE stage IN ('joining', 'playing');

CREATE TABLE entrants (
    tournament_id INTEGER NOT NULL,
    guild_id      INTEGER NOT NULL,
    number        INTEGER NOT NULL,
    user_id       INTEGER,
    status        TEXT NOT NULL,
    awaits_dm     INTEGER NOT NULL DEFAULT 0,
    untold        INTEGER NOT NULL DEFAULT 0,
    title         TEXT,  -- 'won' for a winner, and 'stripped' once they have been barred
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
    untold        INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament_id, round, x)
) WITHOUT ROWID;
