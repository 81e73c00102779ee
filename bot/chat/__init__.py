"""The only importers of discord.py: the client, commands, buttons and rendering."""
