"""The floor for the load benchmarks: the least that any discord.py bot must do for a click.

It answers every interaction with one ready-made board, and has the real bot's shortcuts: JSON
views, uvloop, and the same settings for the interpreter. It imports nothing from `bot`, whose
memory would then count as the floor's.
"""

import asyncio
import os
import runpy
from pathlib import Path

import discord
import uvloop
from discord import ui

INTERPRETER = Path(__file__).parents[1] / "bot" / "interpreter.py"
FREE = "\N{HAIR SPACE}\N{MINUS SIGN}\N{HAIR SPACE}"


class Board(ui.LayoutView):
    def __init__(self):
        super().__init__(timeout=None)
        cells = [ui.Button(label=FREE, custom_id=f"ttt:1:cell:1:0:{cell}") for cell in range(9)]
        rows = [ui.ActionRow(*cells[start : start + 3]) for start in (0, 3, 6)]
        self.ready_made = [ui.Container(ui.TextDisplay("Tic-tac-toe"), *rows).to_component_dict()]
        self.stop()

    def to_components(self):
        return self.ready_made

    def has_components_v2(self):
        return True


async def main():
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), max_messages=None)
    board = Board()

    @client.event
    async def on_interaction(interaction):
        if interaction.message:
            await interaction.response.edit_message(view=board)
        else:
            await interaction.response.send_message(view=board)

    runpy.run_path(str(INTERPRETER))["tune_interpreter"]()
    await client.start(os.environ["DISCORD_TOKEN"])


with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
    runner.run(main())
