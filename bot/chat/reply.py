"""The answer to one interaction, whatever has already been sent for it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar, cast

import discord

from bot.chat import failures
from bot.chat.caller import Caller
from bot.chat.failures import (
    RESET,
    UNREACHABLE,
    NoAnswerError,
    brief,
    code_of,
    may_be_the_files_fault,
)
from bot.chat.illustrator import Illustrator
from bot.chat.parts import View, card
from bot.chat.timeouts import upload_time
from bot.concurrency.pool import Asker
from bot.errors import OutdatedList
from bot.games.game import NO_GUILD
from bot.i18n import texts_for
from bot.metrics import ANSWER_TIME

logger = logging.getLogger(__name__)

T = TypeVar("T")
Edit = Callable[[View], Awaitable[object]]

FIRST_TIMEOUT = 4
"""Discord refuses a first response after three seconds, so there is no use in waiting longer."""
TRIES = 3
LARGE_FILE = 64_000
"""More bytes than this may not be uploaded within what is left of the three seconds."""


class Posted(NamedTuple):
    """A message that was sent, and the means to change it."""

    id: int
    edit: Edit
    notified: bool = True
    """A message that takes the place of "thinking…" is an edit, and an edit notifies nobody."""


class _Client(Protocol):
    illustrator: Illustrator


class Reply:
    """Answers one interaction, by whichever request Discord allows at that point."""

    def __init__(
        self,
        interaction: discord.Interaction,
        caller: Caller,
        language: str | None,
        *,
        private: bool,
    ) -> None:
        """`private` is the guess that a command must commit to if it has to be deferred."""
        self.interaction = interaction
        self.caller = caller
        self.user_id = interaction.user.id
        self.guild_id = interaction.guild_id or NO_GUILD
        self.channel_id = interaction.channel_id or 0
        self.place = self.guild_id or self.channel_id
        self.asker = Asker(self.place, self.user_id)
        self.t = texts_for(language or interaction.locale.value)
        self.arrived = time.monotonic()
        self._private = private
        self._acknowledged = False
        self._in_doubt = False  # A first response failed in such a way that it may have arrived.
        self._placeholder = False  # Discord is showing "thinking…" in place of our message.
        self._lock = asyncio.Lock()

    @property
    def chosen(self) -> str | None:
        """The value that was picked in a select. For a channel or a role, that is its ID."""
        values = cast(dict[str, list[str]], self.interaction.data).get("values")
        return values[0] if values else None

    @property
    def chosen_channels(self) -> list[int]:
        """Those that Discord itself vouches for, which it does even where the bot is no member."""
        resolved = cast(dict[str, dict[str, list[str]]], self.interaction.data).get("resolved", {})
        return list(map(int, resolved.get("channels", ())))

    async def defer(self) -> None:
        """Stop Discord's three-second clock, unless an answer already has."""
        async with self._lock:
            await self._defer(private=self._private, thinking=self.interaction.message is None)

    async def update(self, view: View) -> None:
        """Replace the message whose button was clicked, and its picture."""
        await self._illustrated(self._update, view)

    async def post(self, view: View, *, private: bool = True, ping: int | None = None) -> Posted:
        """Send a new message. It notifies nobody but `ping`."""
        posted = await self._illustrated(partial(self._post, private=private, ping=ping), view)
        return posted._replace(edit=partial(self._illustrated, posted.edit))

    async def show(self, view: View) -> None:
        """Answer privately: in the clicked message if that is private, or else in a new one."""
        clicked = self.interaction.message
        await (self.update(view) if clicked and clicked.flags.ephemeral else self.post(view))

    @asynccontextmanager
    async def refreshing(self, build: Callable[[], Awaitable[View]]) -> AsyncIterator[None]:
        """Redraw the clicked list afterwards, also if its button turned out to be out of date."""
        try:
            yield
        except OutdatedList:
            await self.update(await build())
            raise
        await self.update(await build())

    async def tell(self, key: str, /, **values: object) -> None:
        """Send one private sentence. If Discord will not take it, there is no one else to tell."""
        try:
            await self.post(card(self.t(key, **values)))
        except UNREACHABLE as error:
            logger.warning("Could not deliver %s: %s", key, brief(error))

    async def _illustrated(self, request: Callable[[View], Awaitable[T]], view: View) -> T:
        async def attempt(shown: View) -> T:
            placeholder = self._placeholder
            try:
                return await request(shown)
            except discord.HTTPException as error:
                if shown is not view and may_be_the_files_fault(error):
                    # The text comes next. Discord may or may not count this try as the answer.
                    self._in_doubt, self._placeholder = True, self._placeholder or placeholder
                raise

        def may_attach() -> bool:
            return self.guild_id == NO_GUILD or self.interaction.app_permissions.attach_files

        illustrator = cast(_Client, self.interaction.client).illustrator
        return await illustrator.send(attempt, view, self.channel_id, may_attach)

    async def _update(self, view: View) -> None:
        edit = self.interaction.response.edit_message
        async with self._lock:
            if _size(view) > LARGE_FILE:
                await self._defer(private=self._private, thinking=False)
            if not await self._first(lambda: edit(view=view, attachments=view.files())):
                await self._edit_original(view)

    async def _post(self, view: View, *, private: bool, ping: int | None) -> Posted:
        interaction, message_id = self.interaction, None

        async def respond() -> None:
            nonlocal message_id
            sent = await interaction.response.send_message(
                view=view, ephemeral=private, files=view.files(), allowed_mentions=only(ping)
            )
            message_id = sent.message_id

        async with self._lock:
            if _size(view) > LARGE_FILE:
                await self._defer(private=private, thinking=True)
            if await self._first(respond):
                message_id = message_id or (await _send(interaction.original_response)).id
                return Posted(message_id, self._edit_original)
            placeholder, self._placeholder = self._placeholder, False
            if placeholder and private == self._private:
                filled = await _replace(interaction.edit_original_response, view)
                return Posted(filled.id, self._edit_original, notified=False)
            if placeholder:
                # Until it is filled, a follow-up would only edit it and take on its privacy.
                await self._edit_original(card("…"))
            followup = await _send(
                lambda: interaction.followup.send(
                    view=view,
                    ephemeral=private,
                    files=view.files(),
                    allowed_mentions=only(ping),
                    wait=True,
                ),
                _time_for(view),
                tries=TRIES if private else 1,  # A second public copy would be worse than none.
            )
            if placeholder:
                with suppress(*UNREACHABLE):
                    await _send(interaction.delete_original_response)
            return Posted(followup.id, partial(_replace, followup.edit))

    async def _defer(self, *, private: bool, thinking: bool) -> None:
        response = self.interaction.response
        try:
            if await self._first(lambda: response.defer(ephemeral=private, thinking=thinking)):
                self._placeholder, self._private = thinking, private
        except UNREACHABLE as error:
            logger.warning("Could not defer an interaction: %s", brief(error))

    async def _first(self, respond: Callable[[], Awaitable[object]]) -> bool:
        """Send the initial response. False if the interaction has had a different one already."""
        if self._acknowledged:
            return False
        ours = True
        try:
            await _send(respond, seconds=FIRST_TIMEOUT)
        except UNREACHABLE as error:
            if code_of(error) != failures.ALREADY_ACKNOWLEDGED:
                self._in_doubt = self._in_doubt or failures.will_pass(error)
                if isinstance(error, NoAnswerError):  # Unlike an edit, this cannot land late.
                    raise TimeoutError(*error.args) from None
                raise
            ours = not self._in_doubt  # If nothing else was tried, a retry met its own first try.
        self._acknowledged = True
        ANSWER_TIME.observe(time.monotonic() - self.arrived)
        return ours

    async def _edit_original(self, view: View) -> None:
        await _replace(self.interaction.edit_original_response, view)


async def _replace(edit: Callable[..., Awaitable[T]], view: View) -> T:
    return await _send(lambda: edit(view=view, attachments=view.files()), _time_for(view))


def _size(view: View) -> int:
    return len(view.file[0]) if view.file else 0


def _time_for(view: View) -> float:
    return failures.REQUEST_TIMEOUT + upload_time(_size(view))


def only(*user_ids: int | None) -> discord.AllowedMentions:
    """Lets a message notify these people, and nobody else."""
    mentions = discord.AllowedMentions.none()
    mentions.users = [discord.Object(user_id) for user_id in user_ids if user_id] or False
    return mentions


async def _send(
    request: Callable[[], Awaitable[T]],
    seconds: float = failures.REQUEST_TIMEOUT,
    tries: int = TRIES,
) -> T:
    """Make a request with an interaction's token, trying again if the connection is reset.

    These bypass discord.py's global rate limit, so it is safe to cancel one.
    """
    try:
        async with asyncio.timeout(seconds):
            for _ in range(tries - 1):
                with suppress(*RESET):
                    return await request()
            return await request()
    except TimeoutError:
        raise NoAnswerError(f"no answer within {seconds:.0f} s") from None
