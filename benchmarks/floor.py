"""The floor for the load benchmark: a bare discord.py bot that redraws one fixed board."""

import asyncio
import os

import discord
import uvloop
from discord import ui

client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), max_messages=None)


def board():
    cells = [ui.Button(emoji="\N{HEAVY MINUS SIGN}", custom_id=str(cell)) for cell in range(9)]
    rows = (ui.ActionRow(*cells[start : start + 3]) for start in (0, 3, 6))
    view = ui.LayoutView(timeout=None)
    view.add_item(ui.Container(ui.TextDisplay("Tic-tac-toe"), *rows))
    view.stop()
    return view


@client.event
async def on_interaction(interaction):
    if interaction.message:
        await interaction.response.edit_message(view=board())
    else:
        await interaction.response.send_message(view=board())


if os.environ.get("FLOOR_ON_UVLOOP"):
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
