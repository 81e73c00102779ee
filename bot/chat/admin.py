"""`/ttt-admin`."""

from collections.abc import Awaitable, Callable

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.chat import configure
from bot.chat.access import check_admin
from bot.chat.buttons import Action, Press
from bot.chat.describe import BOARDS, about, choices, options
from bot.chat.desk import Desk
from bot.chat.reply import Reply
from bot.chat.retrain import retrain
from bot.chat.sweep import Sweep
from bot.chat.views.admin import settings_view, status_view
from bot.chat.views.lists import PAGE, last_page, server_games_view
from bot.chat.views.parts import View
from bot.errors import Refusal
from bot.game import Ending
from bot.services import Services
from bot.texts import catalogues
from engine.board import IN_A_ROW, SIZES
from engine.players import LEVELS
from engine.selfplay import MAX_GAMES

LANGUAGES = choices("language", [configure.AUTOMATIC]) + [
    Choice(name=texts.name, value=language) for language, texts in catalogues().items()
]
Playable = discord.TextChannel | discord.VoiceChannel | discord.ForumChannel


class Admin(app_commands.Group):
    def __init__(self, services: Services, desk: Desk, sweep: Sweep) -> None:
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
        self._desk = desk
        self._sweep = sweep

    @app_commands.command(description=about("retrain"))
    @options("retrain")
    @app_commands.choices(board=BOARDS)
    async def retrain(
        self,
        interaction: discord.Interaction,
        games: Range[int, 1, MAX_GAMES] | None = None,
        seed: Range[int, 0] | None = None,
        board: str = "3x3",
        force: bool = False,
    ) -> None:
        async def run(reply: Reply) -> None:
            check_admin(interaction, self._services.settings)
            await retrain(reply, self._services, games, seed, SIZES[board], force)

        await self._desk.serve(interaction, run)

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
                "x_face": x_mark and await configure.checked_mark(guild, x_mark),
                "o_face": o_mark and await configure.checked_mark(guild, o_mark),
                "colour": colour and configure.checked_colour(colour),
                "language": language,
                "open_games": open_games,
            }
            ids = (channel.id if channel else None, role.id if role else None)
            settings = await self._services.store.servers.update(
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

    async def click(self, reply: Reply, press: Press) -> None:
        check_admin(reply.interaction, self._services.settings)
        ended = None
        if press.action is Action.END:
            game = await self._services.games.get(press.subject)
            if game.guild_id != reply.guild_id:
                raise Refusal("unknown_button")
            ended = await self._services.games.close(game, Ending.ADMIN)
        await reply.update(await self._open(reply, press.step, press.value))
        if ended:
            await self._sweep.redraw_soon(ended)

    async def _show(
        self, interaction: discord.Interaction, build: Callable[[Reply], Awaitable[View]]
    ) -> None:
        async def checked(reply: Reply) -> View:
            check_admin(interaction, self._services.settings)
            return await build(reply)

        await self._desk.show(interaction, checked)

    async def _status(self, reply: Reply) -> View:
        services = self._services
        await services.brain.refresh()
        logs = [log for size in IN_A_ROW if (log := await services.store.logs.info(size))]
        in_play = await services.store.games.count_open(reply.guild_id)
        progress = services.training.progress
        return status_view(reply.t, logs, services.brain.backend, in_play, progress)

    async def _open(self, reply: Reply, member_id: int, page: int) -> View:
        """A page of the server's open games: one member's, or with 0, everyone's."""
        table = self._services.store.games
        if member_id:
            theirs = await table.open_of(member_id, reply.guild_id)
            page = min(page, last := last_page(len(theirs)))
            games = theirs[page * PAGE :][:PAGE]
        else:
            page = min(page, last := last_page((await table.count_open(reply.guild_id))[0]))
            games = await table.open_in(reply.guild_id, page * PAGE, PAGE)
        return server_games_view(reply.t, games, member_id, page, last)
