"""Whom each server's admins have barred. Moderation writes this, and the leaderboards read it."""

from bot.db.tables import Table

BARS = Table("bars", ("guild_id", "member"), per_server=True)
