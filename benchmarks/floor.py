"""The floor for the load benchmark: a bare discord.py bot that redraws one fixed board.

With FLOOR=full, the board has the text, the controls and the long IDs of a real one.
"""

import os

import discord
from discord import ui

client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), max_messages=None)


FULL = os.environ.get("FLOOR") == "full"
PREFIX = "ttt:1:cell:1456074443980800016:2:" if FULL else ""


def board():
    cells = [ui.Button(emoji="\N{HEAVY MINUS SIGN}", custom_id=f"{PREFIX}{i}") for i in range(9)]
    parts = [ui.TextDisplay("Tic-tac-toe"), *(ui.ActionRow(*cells[i : i + 3]) for i in (0, 3, 6))]
    if FULL:
        controls = (ui.Button(label=x, custom_id=PREFIX + x) for x in ("Hint", "Why?", "Resign"))
        parts += [ui.TextDisplay("Your move"), ui.ActionRow(*controls)]
    view = ui.LayoutView(timeout=None)
    view.add_item(ui.Container(*parts))
    view.stop()
    return view


@client.event
async def on_interaction(interaction):
    if interaction.message:
        await interaction.response.edit_message(view=board())
    else:
        await interaction.response.send_message(view=board())


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
