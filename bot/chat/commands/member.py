"""`/ttt`: records, games, the leaderboard, the puzzle, the apprentice, and help."""

import discord
from discord import app_commands

from bot.chat.commands.apprentice import ApprenticeCard
from bot.chat.commands.describe import BOARDS, about, options
from bot.chat.commands.game_list import GameList
from bot.chat.commands.history import History
from bot.chat.commands.leaderboards import Leaderboards
from bot.chat.commands.puzzle import DailyPuzzle
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.interactions.runner import InteractionRunner
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.parts import View, card
from bot.chat.views.records import confirm_erase_view, stats_view
from bot.domain.apprentice import LONGEST_NAME
from bot.domain.game import NO_GUILD
from bot.errors import Refusal
from bot.services import Services
from engine.variants import BY_KEY, DEFAULT_VARIANT

MOST_SEASONS = 100_000


class MemberCommands(app_commands.Group):
    """The commands that anyone may use, and the buttons on their answers."""

    def __init__(
        self,
        services: Services,
        runner: InteractionRunner,
        game_list: GameList,
        leaderboards: Leaderboards,
    ) -> None:
        super().__init__(name="ttt", description=about("ttt"))
        self._records = services.records
        self._runner = runner
        self._game_list = game_list
        self._leaderboards = leaderboards
        self._apprentice = ApprenticeCard(services)
        self._history = History(services)
        self._puzzle = DailyPuzzle(services)

    @app_commands.command(description=about("stats"))
    @options("stats")
    async def stats(
        self, interaction: discord.Interaction, member: discord.User | None = None
    ) -> None:
        await self._runner.show(interaction, lambda reply: self._stats(reply, member))

    @app_commands.command(description=about("leaderboard"))
    @options("leaderboard")
    @app_commands.choices(board=BOARDS)
    async def leaderboard(
        self,
        interaction: discord.Interaction,
        board: str = DEFAULT_VARIANT.key,
        season: app_commands.Range[int, 1, MOST_SEASONS] | None = None,
    ) -> None:
        await self._runner.show(
            interaction,
            lambda reply: self._leaderboards.view(reply, season or 0, BY_KEY[board].id, 0),
        )

    @app_commands.command(description=about("games"))
    async def games(self, interaction: discord.Interaction) -> None:
        await self._runner.show(interaction, self._game_list.view)

    @app_commands.command(description=about("history"))
    async def history(self, interaction: discord.Interaction) -> None:
        await self._runner.show(interaction, self._history.view)

    @app_commands.command(description=about("puzzle"))
    async def puzzle(self, interaction: discord.Interaction) -> None:
        await self._runner.show(interaction, self._puzzle.view)

    @app_commands.command(description=about("apprentice"))
    @options("apprentice")
    async def apprentice(
        self,
        interaction: discord.Interaction,
        name: app_commands.Range[str, 1, LONGEST_NAME] | None = None,
    ) -> None:
        await self._runner.serve(interaction, lambda reply: self._apprentice.show(reply, name))

    @app_commands.command(description=about("help"))
    async def help(self, interaction: discord.Interaction) -> None:
        await self._runner.show(interaction, self._help)

    def register(self, router: ButtonRouter) -> None:
        for owner in (self._apprentice, self._history, self._puzzle):
            owner.register(router)
        router.register(Action.ERASE, self._confirm_erase)
        router.register(Action.ERASED, self._erase)
        router.register(Action.KEEP, self._keep)

    async def _confirm_erase(self, reply: Reply, _: ButtonId) -> None:
        await reply.update(confirm_erase_view(reply.t))

    async def _erase(self, reply: Reply, _: ButtonId) -> None:
        await self._records.erase(reply.user_id)
        await reply.update(card(reply.t("erase.done")))

    async def _keep(self, reply: Reply, _: ButtonId) -> None:
        await reply.update(await self._stats(reply, None))

    async def _stats(self, reply: Reply, member: discord.User | None) -> View:
        user_id = member.id if member else reply.user_id
        own = user_id == reply.user_id
        if reply.guild_id == NO_GUILD and not own:
            raise Refusal("servers_only")
        return stats_view(reply.t, await self._records.of(user_id, reply.guild_id), own=own)

    async def _help(self, reply: Reply) -> View:
        return card(
            *(
                reply.t(f"help.{part}")
                for part in ("play", "levels", "learning", "ultimate", "more")
            )
        )
