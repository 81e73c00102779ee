"""The answer to one interaction, whatever has already been sent for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

import aiohttp
import discord

from bot.chat.views.parts import View, card
from bot.domain.game import NO_GUILD
from bot.i18n import texts_for

logger = logging.getLogger(__name__)

T = TypeVar("T")
Edit = Callable[[View], Awaitable[object]]

ALREADY_ACKNOWLEDGED = 40060
UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)
"""A request to Discord can fail with any of these."""


class Posted(NamedTuple):
    """A message that was sent, and the means to change it."""

    id: int
    edit: Edit


class Reply:
    """Answers one interaction, by whichever request Discord allows at that point."""

    def __init__(self, interaction: discord.Interaction, *, private: bool = True) -> None:
        """`private` is the guess that a command must commit to if it has to be deferred."""
        self.interaction = interaction
        self.user_id = interaction.user.id
        self.guild_id = interaction.guild_id or NO_GUILD
        self.t = texts_for(interaction.locale.value)
        self._private = private
        self._acknowledged = False
        self._placeholder = False  # Discord is showing "thinking…" in place of our message.
        self._lock = asyncio.Lock()

    async def defer(self) -> None:
        """Stop Discord's three-second clock, unless an answer already has."""
        async with self._lock:
            if self._acknowledged:
                return
            is_command = self.interaction.message is None
            try:
                await self.interaction.response.defer(ephemeral=self._private, thinking=is_command)
            except UNREACHABLE as error:
                logger.warning("Could not defer an interaction: %s", error)
            else:
                self._acknowledged, self._placeholder = True, is_command

    async def update(self, view: View) -> None:
        """Replace the message whose button was clicked."""
        async with self._lock:
            response = self.interaction.response
            if self._acknowledged or not await self._first(response.edit_message(view=view)):
                await self._edit_original(view)

    async def post(
        self,
        view: View,
        *,
        private: bool = True,
        files: Sequence[discord.File] = (),
        ping: int | None = None,
    ) -> Posted:
        """Send a new message. It notifies nobody but `ping`."""
        interaction = self.interaction
        mentions = discord.AllowedMentions.none()
        mentions.users = [discord.Object(ping)] if ping else False
        async with self._lock:
            if not self._acknowledged:
                sent = await self._first(
                    interaction.response.send_message(
                        view=view, ephemeral=private, files=files, allowed_mentions=mentions
                    )
                )
                message_id = sent and sent.message_id
                return Posted(
                    message_id or (await interaction.original_response()).id, self._edit_original
                )
            if self._placeholder:
                self._placeholder = False
                if private == self._private:
                    filled = await interaction.edit_original_response(view=view, attachments=files)
                    return Posted(filled.id, self._edit_original)
                await interaction.delete_original_response()
            followup = await interaction.followup.send(
                view=view, ephemeral=private, files=files, allowed_mentions=mentions, wait=True
            )
            return Posted(followup.id, lambda view: followup.edit(view=view))

    async def tell(self, key: str, /, **values: object) -> None:
        """Send one private sentence. If Discord will not take it, there is no one else to tell."""
        try:
            await self.post(card(self.t(key, **values)))
        except UNREACHABLE as error:
            logger.warning("Could not deliver %s: %s", key, error)

    async def _first(self, response: Awaitable[T]) -> T | None:
        """Send the initial response. None if a retry found that the first try had arrived."""
        try:
            result = await response
        except discord.HTTPException as error:
            if error.code != ALREADY_ACKNOWLEDGED:
                raise
            result = None
        self._acknowledged = True
        return result

    async def _edit_original(self, view: View) -> None:
        await self.interaction.edit_original_response(view=view)
