"""`/ttt`: a person's record, the leaderboard, their open games, and help."""

import discord
from discord import app_commands

from bot.chat.buttons import Action, Press
from bot.chat.describe import BOARDS, about, options
from bot.chat.desk import Desk
from bot.chat.reply import Reply
from bot.chat.sweep import Sweep
from bot.chat.views.lists import PAGE, last_page, my_games_view
from bot.chat.views.parts import View, card
from bot.chat.views.records import confirm_erase_view, leaderboard_view, stats_view
from bot.errors import Refusal
from bot.game import NO_GUILD
from bot.services import Services
from engine.board import SIZES


class Member(app_commands.Group):
    def __init__(self, services: Services, desk: Desk, sweep: Sweep) -> None:
        super().__init__(name="ttt", description=about("ttt"))
        self._services = services
        self._records = services.store.records
        self._desk = desk
        self._sweep = sweep

    @app_commands.command(description=about("stats"))
    @options("stats")
    async def stats(
        self, interaction: discord.Interaction, member: discord.User | None = None
    ) -> None:
        await self._desk.show(interaction, lambda reply: self._stats(reply, member))

    @app_commands.command(description=about("leaderboard"))
    @options("leaderboard")
    @app_commands.choices(board=BOARDS)
    async def leaderboard(self, interaction: discord.Interaction, board: str = "3x3") -> None:
        await self._desk.show(interaction, lambda reply: self._leaderboard(reply, SIZES[board], 0))

    @app_commands.command(description=about("games"))
    async def games(self, interaction: discord.Interaction) -> None:
        await self._desk.show(interaction, self._games)

    @app_commands.command(description=about("help"))
    async def help(self, interaction: discord.Interaction) -> None:
        await self._desk.show(interaction, self._help)

    async def click(self, reply: Reply, press: Press) -> None:
        match press.action:
            case Action.LEADERS:
                await reply.update(await self._leaderboard(reply, press.step, press.value))
            case Action.ERASE:
                await reply.update(confirm_erase_view(reply.t))
            case Action.KEEP:
                await reply.update(await self._stats(reply, None))
            case Action.ERASED:
                await self._records.erase(reply.user_id)
                await reply.update(card(reply.t("erase.done")))
            case Action.LEAVE:
                games = self._services.games
                game = await games.get(press.subject)
                game.mark_of(reply.user_id)
                await self._sweep.check_message(game)
                game = await games.change(game, lambda game: game.left(reply.user_id))
                await reply.update(await self._games(reply))
                await self._sweep.redraw_soon(game)

    async def _stats(self, reply: Reply, member: discord.User | None) -> View:
        user_id = member.id if member else reply.user_id
        own = user_id == reply.user_id
        if reply.guild_id == NO_GUILD and not own:
            raise Refusal("servers_only")
        tallies = await self._records.tallies(user_id, reply.guild_id)
        points = await self._records.points(user_id, reply.guild_id)
        return stats_view(reply.t, user_id, tallies, points, own=own)

    async def _leaderboard(self, reply: Reply, size: int, page: int) -> View:
        if reply.guild_id == NO_GUILD:
            raise Refusal("servers_only")
        last = last_page(await self._records.count_rated(reply.guild_id, size))
        page = min(page, last)
        leaders = await self._records.leaders(reply.guild_id, size, page * PAGE, PAGE)
        return leaderboard_view(reply.t, size, leaders, page, last)

    async def _games(self, reply: Reply) -> View:
        """Those in this server; in a DM, all of them."""
        games = await self._services.store.games.open_of(reply.user_id, reply.guild_id or None)
        games.sort(key=lambda game: game.invited and game.host_id != reply.user_id)
        return my_games_view(reply.t, games)

    async def _help(self, reply: Reply) -> View:
        return card(*(reply.t(f"help.{part}") for part in ("play", "levels", "learning", "more")))
