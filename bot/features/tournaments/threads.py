"""Whether a tournament's games can go in a thread on its message, and making that thread."""

from dataclasses import dataclass, field

import discord

from bot.chat import failures
from bot.chat.sender import Messenger
from bot.clock import Clock
from bot.features.tournaments.rules import Tournament, Venue
from bot.features.tournaments.store import TournamentTables
from bot.features.tournaments.wording import title
from bot.i18n import texts_for

ANNOUNCED_WITHIN = 10
"""For this many seconds, a new thread may not have come through the gateway yet."""
NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,  # The result goes to the channel.
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)


@dataclass
class Threads:
    """It judges by what the gateway has said, so only making a thread costs a request."""

    _table: TournamentTables
    _messenger: Messenger
    _clock: Clock
    _made_at: dict[int, int] = field(init=False, default_factory=dict)

    def may_make(self, tournament: Tournament) -> bool:
        channel = self._channel(tournament)
        has_message = tournament.post.editable and tournament.post.message_id
        if not (has_message and isinstance(channel, discord.TextChannel) and channel.guild.me):
            return False
        return channel.permissions_for(channel.guild.me) >= NEEDED and _members_may_write(channel)

    async def make(self, tournament: Tournament) -> Exception | None:
        """Gives any refusal. A thread has its message's ID, and one that is there will do."""
        channel, message_id = self._channel(tournament), tournament.post.message_id
        assert isinstance(channel, discord.TextChannel)
        assert message_id
        if channel.guild.get_thread(message_id):
            return None
        name = title(texts_for(tournament.language), tournament)
        error = await self._messenger.start_thread(channel.get_partial_message(message_id), name)
        # One that Discord has not listed is archived, and a post reopens it.
        if error and failures.code_of(error) != failures.ALREADY_HAS_THREAD:
            return error
        new = {thread: at for thread, at in self._made_at.items() if self._is_new(thread)}
        self._made_at = new | {message_id: self._clock.now()}
        return None

    def is_lost(self, tournament: Tournament) -> bool:
        """Whether the thread that has its games is closed, or cannot be written in any more."""
        if not (tournament.is_open and tournament.venue is Venue.THREAD):
            return False
        if self._is_closed(tournament.guild_id, tournament.games_channel_id):
            return True
        if not (channel := self._channel(tournament)):
            return False
        may_write = channel.permissions_for(channel.guild.me).send_messages_in_threads
        return not (may_write and _members_may_write(channel))

    def has_left_closed(self, tournament: Tournament) -> bool:
        """Whether its games have had to leave a thread, which is still closed."""
        left = tournament.thread_id if tournament.venue is Venue.CHANNEL else None
        return left is not None and self._is_closed(tournament.guild_id, left)

    async def look_for_closed(self) -> None:
        """Its players are then told soon, while the games that were paused there can be resumed."""
        await self._table.queue_where_closed(self._is_closed)

    def has_lost_channel(self, tournament: Tournament) -> bool:
        """It is known only of a scheduled one, since any other may be in an unlisted thread."""
        is_known = tournament.scheduled_at and self._guild(tournament.guild_id)
        return bool(is_known) and self._channel(tournament) is None

    def _is_closed(self, guild_id: int, thread_id: int) -> bool:
        if not (guild := self._guild(guild_id)):
            return False
        if thread := guild.get_thread(thread_id):
            return thread.locked or thread.archived
        return not self._is_new(thread_id)  # Discord lists neither deleted nor archived ones.

    def _is_new(self, thread_id: int) -> bool:
        return self._clock.now() - self._made_at.get(thread_id, 0) < ANNOUNCED_WITHIN

    def _guild(self, guild_id: int) -> discord.Guild | None:
        guild = self._messenger.client.get_guild(guild_id)
        return guild if guild and not guild.unavailable else None

    def _channel(self, tournament: Tournament) -> discord.abc.GuildChannel | None:
        guild = self._guild(tournament.guild_id)
        return guild.get_channel(tournament.post.channel_id) if guild else None


def _members_may_write(channel: discord.abc.GuildChannel) -> bool:
    """In its threads. The bot knows no members, so it goes by the roles that open the channel."""
    everyone = channel.permissions_for(channel.guild.default_role)
    if everyone.view_channel:
        return everyone.send_messages_in_threads
    granted = [channel.permissions_for(r) for r in channel.guild.roles if not r.is_bot_managed()]
    admitted = [each for each in granted if each.view_channel and not each.administrator]
    return bool(admitted) and all(each.send_messages_in_threads for each in admitted)
