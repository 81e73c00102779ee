-- Owner: club

-- bot/features/club/rules.py explains the two JSON objects.
CREATE TABLE schedules (
    guild_id INTEGER PRIMARY KEY,
    plan     TEXT NOT NULL,
    turns    TEXT NOT NULL,
    send_at  INTEGER
);
CREATE INDEX schedules_outbox ON schedules (send_at) WHERE send_at IS NOT NULL;
