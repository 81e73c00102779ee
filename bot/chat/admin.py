"""`/ttt-admin`."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress

import discord
from discord import app_commands

from bot.chat.describe import about, options
from bot.chat.desk import Desk, Handler
from bot.chat.reply import UNREACHABLE, Reply
from bot.chat.views.admin import progress_view, report_view, status_view
from bot.chat.views.parts import View, card
from bot.errors import Refusal
from bot.services import Services
from bot.texts import Texts
from bot.training import Report
from engine.board import IN_A_ROW
from engine.selfplay import MAX_GAMES

logger = logging.getLogger(__name__)

PROGRESS_EVERY = 1.5


class Admin(app_commands.Group):
    def __init__(self, services: Services, desk: Desk) -> None:
        super().__init__(
            name="ttt-admin",
            description=about("admin"),
            default_permissions=discord.Permissions(manage_guild=True),
        )
        self._services = services
        self._desk = desk

    @app_commands.command(description=about("retrain"))
    @options("retrain")
    async def retrain(
        self,
        interaction: discord.Interaction,
        games: app_commands.Range[int, 1, MAX_GAMES] | None = None,
        seed: app_commands.Range[int, 0] | None = None,
        force: bool = False,
    ) -> None:
        await self._serve(interaction, lambda reply: self._retrain(reply, games, seed, force))

    @app_commands.command(description=about("status"))
    async def status(self, interaction: discord.Interaction) -> None:
        await self._serve(interaction, self._status)

    async def _serve(self, interaction: discord.Interaction, handler: Handler) -> None:
        async def checked(reply: Reply) -> None:
            # A server can override the default permission, and DMs ignore it.
            if interaction.guild_id is None:
                raise Refusal("servers_only")
            if not (interaction.permissions.manage_guild or self._is_operator(interaction)):
                raise Refusal("not_admin")
            await handler(reply)

        await self._desk.serve(interaction, checked)

    def _is_operator(self, interaction: discord.Interaction) -> bool:
        operators = set(self._services.settings.operators)
        if application := interaction.client.application:
            team = application.team.members if application.team else []
            operators.add(application.owner.id)
            operators.update(
                member.id
                for member in team
                if member.membership_state is discord.TeamMembershipState.accepted
                and member.role is not discord.TeamMemberRole.read_only
            )
        return interaction.user.id in operators

    async def _retrain(
        self, reply: Reply, games: int | None, seed: int | None, force: bool
    ) -> None:
        training = self._services.training
        is_operator = self._is_operator(reply.interaction)
        if force and not is_operator:
            raise Refusal("operators_only")
        with training.reserve(games) as progress:
            if not is_operator:
                await training.start_cooldown()
            posted = await reply.post(progress_view(reply.t, 0))
            work = asyncio.create_task(
                _outcome(reply.t, training.retrain(progress, seed, force=force))
            )
            try:
                while not (await asyncio.wait([work], timeout=PROGRESS_EVERY))[0]:
                    with suppress(*UNREACHABLE):
                        await posted.edit(progress_view(reply.t, progress.share))
            finally:
                work.cancel()
        try:
            await posted.edit(work.result())
        except UNREACHABLE:  # The token lasts 15 minutes.
            await reply.interaction.user.send(view=work.result())

    async def _status(self, reply: Reply) -> None:
        services = self._services
        await services.brain.refresh()
        logs = [log for size in IN_A_ROW if (log := await services.store.logs.info(size))]
        in_play = await services.store.games.count_open(reply.guild_id)
        await reply.post(
            status_view(reply.t, logs, services.brain.backend, in_play, services.training.progress)
        )


async def _outcome(t: Texts, retrain: Awaitable[Report]) -> View:
    try:
        return report_view(t, await retrain)
    except Refusal as refusal:
        return card(t(refusal.key, **refusal.values))
    except Exception:
        logger.exception("The retrain failed")
        return card(t("retrain.failed"))
