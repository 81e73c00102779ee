"""Where the bot cannot edit a board between clicks, the last click still can, for a while."""

from collections.abc import Callable
from typing import NamedTuple

from bot.chat.reply import Edit, Reply
from bot.clock import MINUTE, Clock
from bot.games.game import Game

TOKEN_LASTS = 15 * MINUTE - 10
"""Discord's 15 minutes, less the time that a request may take."""


class Token(NamedTuple):
    """The means to edit one board, and to post beside it."""

    reply: Reply
    edit: Edit
    message_id: int
    expires_at: int
    look_at: int | None
    """The deadline at which the board is to be checked."""


class Tokens:
    """Holds the newest for each such duel or open invitation. Being secrets, none is stored."""

    def __init__(self, clock: Clock) -> None:
        self.wake: Callable[[], None] = lambda: None
        """Called when there is a new deadline to look at. Whoever looks sets it."""
        self._clock = clock
        self._held: dict[int, Token] = {}
        self._notices: dict[int, tuple[Reply, int]] = {}

    def keep(self, game: Game, reply: Reply, edit: Edit) -> None:
        is_open = game.is_running_duel or game.has_open_seat
        if is_open and game.post.message_id and not game.post.editable:
            expires_at = self._clock.now() + TOKEN_LASTS
            self._held[game.id] = Token(
                reply, edit, game.post.message_id, expires_at, game.loses_at
            )
            self.wake()

    def keep_notice(self, message_id: int, reply: Reply) -> None:
        self._notices[message_id] = reply, self._clock.now() + TOKEN_LASTS

    def take_notice(self, message_id: int) -> Reply | None:
        """The reply that posted this notice, while it can still delete it."""
        reply, expires_at = self._notices.pop(message_id, (None, 0))
        return reply if expires_at > self._clock.now() else None

    def of(self, game: Game) -> Token | None:
        token = self._held.get(game.id)
        is_live = token and token.expires_at > self._clock.now()
        return token if token and is_live and token.message_id == game.post.message_id else None

    def look_again(self, game_id: int, at: int | None) -> None:
        if token := self._held.get(game_id):
            self._held[game_id] = token._replace(look_at=at)
            self.wake()

    def take_due(self) -> list[int]:
        """The games whose deadline has come. Each is given once."""
        now = self._clock.now()
        self._held = {game_id: t for game_id, t in self._held.items() if t.expires_at > now}
        self._notices = {key: held for key, held in self._notices.items() if held[1] > now}
        due = [game_id for game_id, t in self._held.items() if t.look_at and t.look_at <= now]
        for game_id in due:
            self._held[game_id] = self._held[game_id]._replace(look_at=None)
        return due

    def next_due(self) -> int | None:
        return min((token.look_at for token in self._held.values() if token.look_at), default=None)
