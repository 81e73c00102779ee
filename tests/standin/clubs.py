"""Tournament after tournament, whose entrants do not always come, and a check of each forfeit."""

import asyncio
import math
import re
import time

from tests.messages import button_id, buttons, free_cells, labels, position, text
from tests.sql import sql
from tests.standin import payloads
from tests.standin.spans import seconds_offered

ARRIVAL_TIME = 40
PEOPLE = 6
STAYS_AWAY = 0.2
"""The chance that somebody misses a round."""
WALKS_AWAY = 0.1
OPEN = "Open my game"


class Club:
    """A server of its own. Its people know only what the chat shows, and press until it works."""

    def __init__(self, discord, rng, ids, guild, move_time):
        self.discord, self.rng, self.guild, self.move_time = discord, rng, guild, move_time
        self.people = [next(ids) for _ in range(PEOPLE)]
        self._chances = {}

    async def keep_playing(self):
        while True:
            chat = [m for m in self.discord.messages.values() if m.guild == self.guild]
            message = next((m for m in reversed(chat) if "Manage" in labels(m)), None)
            if message is None:
                options = {"board": "3x3", "clock": self.move_time, "starts_in": 1}
                await self.discord.command(
                    payloads.OWNER, "ttt-admin tournament", self.guild, **options
                )
                await asyncio.sleep(2)
            elif "Join" in labels(message):
                await self._join(message)
            else:
                await self._play(message, [m for m in chat if free_cells(m)])
            await asyncio.sleep(self.rng.uniform(0.5, 2))

    async def _join(self, message):
        missing = [person for person in self.people if f"u{person}" not in text(message)]
        for person in missing:
            await self.discord.click(person, message, button_id(message, "Join"))
        if not missing:
            start = button_id(message, "Manage").replace("manage", "startnow")
            await self.discord.click(payloads.OWNER, message, start)

    async def _play(self, message, boards):
        for board in boards:
            mover = re.search(r"<@(\d+)> to move", text(board))
            if mover and not self._skips(WALKS_AWAY, board.id, position(board)):
                cell = button_id(board, self.rng.choice(free_cells(board)))
                await self.discord.click(int(mover[1]), board, cell)
        at_a_board = " ".join(map(text, boards))
        for person in re.findall(r"u(\d+) .*⏳", text(message)):
            is_away = self._skips(STAYS_AWAY, message.id, round_shown(message), person)
            comes = person not in at_a_board and not is_away and self.rng.random() < 0.3
            if comes and OPEN in labels(message):  # It may have ended meanwhile.
                await self.discord.click(int(person), message, button_id(message, OPEN))

    def _skips(self, chance, *occasion):
        return self._chances.setdefault(occasion, self.rng.random()) < chance


def round_shown(message):
    found = re.search(r"Round (\d+) of", text(message))
    return found and int(found[1])


async def note_forfeits(database, seen):
    """Those of people who never came. One who came and then never moved has lost on time."""
    absent = (
        "SELECT tournament_id, pairings.guild_id, round, x FROM pairings"
        " LEFT JOIN games ON games.id = game_id"
        " WHERE outcome LIKE '%absent' AND coalesce(ending, '') != 'unstarted'"
    )
    while True:
        for pairing in sql(database, absent):
            seen.setdefault(tuple(pairing), time.perf_counter())
        await asyncio.sleep(0.05)


def check_forfeits(discord, forfeited):
    """Whoever forfeited had the whole time. Gives the shortest."""
    shortest = math.inf
    for (tournament, guild, number, _), at in forfeited.items():

        def offers(shown, tournament=tournament, number=number):
            ids = [button["custom_id"] for button in buttons(shown)]
            can_open = any(each.startswith(f"ttt:1:opengame:{tournament}:") for each in ids)
            return can_open and round_shown(shown) == number

        chat = [message for message in discord.messages.values() if message.guild == guild]
        heard = discord.gateway.heard_on(discord.gateway.shard_of(guild))
        had = seconds_offered(chat, offers, at, heard)
        assert had >= ARRIVAL_TIME, f"Round {number} was forfeited after {had:.2f} s"
        shortest = min(shortest, had)
    return round(shortest, 2)
