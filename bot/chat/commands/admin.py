"""`/ttt-admin`."""

from collections.abc import Awaitable, Callable

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.chat.commands import configure
from bot.chat.commands.describe import BOARDS, about, choices, options
from bot.chat.commands.game_list import refreshing
from bot.chat.commands.leaderboards import Leaderboards
from bot.chat.commands.marks import checked_mark
from bot.chat.commands.moderation import MemberCard
from bot.chat.commands.retrain import retrain, teach
from bot.chat.commands.tournament import TournamentCommands
from bot.chat.interactions.access import check_admin
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.interactions.runner import InteractionRunner
from bot.chat.views.admin import export_view, settings_view, status_view
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.lists import server_games_view
from bot.chat.views.parts import View
from bot.concurrency.pool import Asker
from bot.domain.clocks import CLOCKS, DAY, MINUTE
from bot.domain.tournament import MOST_TOURNAMENT_ROUNDS
from bot.errors import Refusal
from bot.i18n import catalogues
from bot.services import Services
from bot.services.teaching import plan_of
from engine.learning.selfplay import MAX_GAMES
from engine.learning.taught import MOST_ROUNDS
from engine.variants import BY_KEY, DEFAULT_VARIANT, LEVELS, SELF_TAUGHT, WITH_LOG

LANGUAGES = choices("language", [configure.AUTOMATIC]) + [
    Choice(name=texts.name, value=language) for language, texts in catalogues().items()
]
LONGEST_WAIT = 14 * DAY // MINUTE
LARGEST_EXPORT = 10 << 20
"""Some servers take larger files, but the whole of one is held in memory."""
Playable = discord.TextChannel | discord.VoiceChannel | discord.ForumChannel


class AdminCommands(app_commands.Group):
    """The commands for a server's admins, and the buttons on their answers."""

    def __init__(
        self,
        services: Services,
        runner: InteractionRunner,
        leaderboards: Leaderboards,
        tournaments: TournamentCommands,
    ) -> None:
        super().__init__(
            name="ttt-admin",
            description=about("admin"),
            default_permissions=discord.Permissions(manage_guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=False, private_channel=False
            ),
        )
        self._services = services
        self._runner = runner
        self._leaderboards = leaderboards
        self._tournaments = tournaments
        self._member = MemberCard(services)

    @app_commands.command(description=about("retrain"))
    @options("retrain")
    @app_commands.choices(board=BOARDS)
    async def retrain(
        self,
        interaction: discord.Interaction,
        games: Range[int, 1, MAX_GAMES] | None = None,
        seed: Range[int, 0] | None = None,
        board: str = DEFAULT_VARIANT.key,
        force: bool = False,
        rounds: Range[int, 1, MOST_ROUNDS] | None = None,
    ) -> None:
        async def run(reply: Reply) -> None:
            check_admin(interaction, self._services.settings)
            variant_id = BY_KEY[board].id
            if taught := SELF_TAUGHT.get(variant_id):
                await teach(reply, self._services, taught, plan_of(rounds, games, seed), force)
            elif rounds:
                raise Refusal("no_rounds")
            else:
                await retrain(reply, self._services, games, seed, WITH_LOG[variant_id], force)

        await self._runner.serve(interaction, run)

    @app_commands.command(description=about("status"))
    async def status(self, interaction: discord.Interaction) -> None:
        await self._show(interaction, self._status)

    @app_commands.command(description=about("settings"))
    @options("settings")
    @app_commands.choices(
        level=choices("level", LEVELS), language=LANGUAGES, reset=choices("reset", configure.RESETS)
    )
    async def settings(
        self,
        interaction: discord.Interaction,
        channel: Playable | None = None,
        role: discord.Role | None = None,
        level: str | None = None,
        move_time: Range[int, 15, 86_400] | None = None,
        x_mark: Range[str, 1, 100] | None = None,
        o_mark: Range[str, 1, 100] | None = None,
        colour: Range[str, 1, 20] | None = None,
        language: str | None = None,
        open_games: Range[int, 1, 25] | None = None,
        reset: str | None = None,
    ) -> None:
        async def apply(reply: Reply) -> View:
            guild = interaction.guild
            assert guild is not None
            values = {
                "level": level,
                "move_time": move_time,
                "x_face": x_mark and await checked_mark(guild, x_mark),
                "o_face": o_mark and await checked_mark(guild, o_mark),
                "colour": colour and configure.checked_colour(colour),
                "language": language,
                "open_games": open_games,
            }
            ids = (channel.id if channel else None, role.id if role else None)
            settings = await self._services.guilds.configure(
                guild.id, lambda settings: configure.changed(settings, reset, *ids, values)
            )
            return settings_view(reply.t, settings)

        await self._show(interaction, apply)

    @app_commands.command(description=about("end"))
    @options("end")
    async def end(
        self, interaction: discord.Interaction, member: discord.User | None = None
    ) -> None:
        await self._show(
            interaction, lambda reply: self._open(reply, member.id if member else 0, 0)
        )

    @app_commands.command(description=about("tournament"))
    @options("tournament")
    @app_commands.choices(board=BOARDS)
    @app_commands.choices(clock=choices("clock", CLOCKS))
    async def tournament(
        self,
        interaction: discord.Interaction,
        board: str = DEFAULT_VARIANT.key,
        clock: int | None = None,
        rounds: Range[int, 1, MOST_TOURNAMENT_ROUNDS] | None = None,
        starts_in: Range[int, 1, LONGEST_WAIT] | None = None,
    ) -> None:
        seconds = starts_in and starts_in * MINUTE
        await self._runner.serve(
            interaction,
            lambda reply: self._tournaments.create(reply, BY_KEY[board], clock, rounds, seconds),
            private=False,
        )

    @app_commands.command(description=about("season"))
    async def season(self, interaction: discord.Interaction) -> None:
        await self._show(interaction, self._leaderboards.ask_to_close)

    @app_commands.command(description=about("member"))
    @options("member")
    async def member(
        self, interaction: discord.Interaction, member: discord.User | None = None
    ) -> None:
        await self._show(interaction, lambda r: self._member.view(r, member.id if member else 0))

    @app_commands.command(description=about("export"))
    async def export(self, interaction: discord.Interaction) -> None:
        await self._show(interaction, self._export)

    def register(self, router: ButtonRouter) -> None:
        self._member.register(router)
        router.register(Action.END, self._end_game)
        router.register(Action.END_INVITATION, self._end_game)
        router.register(Action.GAMES, self._turn_page)

    async def _end_game(self, reply: Reply, button: ButtonId) -> None:
        check_admin(reply.interaction, self._services.settings)
        game = await self._services.turns.get(button.subject)
        if game.guild_id != reply.guild_id:
            raise Refusal("unknown_button")
        only_invitation = button.action is Action.END_INVITATION
        async with refreshing(reply, lambda: self._open(reply, button.step, button.value)):
            await self._services.turns.end_as_admin(
                game, reply.user_id, only_invitation=only_invitation
            )

    async def _turn_page(self, reply: Reply, button: ButtonId) -> None:
        check_admin(reply.interaction, self._services.settings)
        await reply.update(await self._open(reply, button.step, button.value))

    async def _show(
        self, interaction: discord.Interaction, build: Callable[[Reply], Awaitable[View]]
    ) -> None:
        async def checked(reply: Reply) -> View:
            check_admin(interaction, self._services.settings)
            return await build(reply)

        await self._runner.show(interaction, checked)

    async def _status(self, reply: Reply) -> View:
        services = self._services
        await services.models.refresh()
        logs = await services.models.stored()
        in_play = await services.open_games.count(reply.guild_id)
        days = await services.reports.days(reply.guild_id)
        chart = await services.painter.activity(days, Asker(reply.place, reply.user_id))
        return status_view(
            reply.t,
            logs,
            await services.networks.in_use(),
            services.moves.backend,
            in_play,
            services.training.progress,
            days,
        ).with_file(chart)

    async def _export(self, reply: Reply) -> View:
        most = min(reply.interaction.filesize_limit, LARGEST_EXPORT)
        return export_view(reply.t, await self._services.reports.export(reply.guild_id, most))

    async def _open(self, reply: Reply, member_id: int, page: int) -> View:
        """A page of the server's open games: one member's, or with 0, everyone's."""
        games = await self._services.open_games.in_guild(reply.guild_id, member_id or None, page)
        return server_games_view(reply.t, games, member_id)
