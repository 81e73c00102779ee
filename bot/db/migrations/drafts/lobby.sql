-- Owner: lobby
CREATE INDEX games_duels ON games (guild_id, channel_id) WHERE ending IS NULL AND mode = 'duel';
