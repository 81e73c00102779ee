"""Posting a board again, whether it was deleted or has only scrolled away."""

import discord

from bot.chat.background.edit_sender import EditSender
from bot.chat.board_updater import BoardUpdater
from bot.chat.interactions.access import can_see_here, check_others_can_see, request_to_play
from bot.chat.interactions.reply import Reply
from bot.domain.game import Game
from bot.errors import Refusal
from bot.services import Services

STAYS_FOR = 60
"""A message stays put for this many seconds, so that nobody can keep snatching it away."""


def is_fresh(message_id: int | None) -> bool:
    age = discord.utils.utcnow() - discord.utils.snowflake_time(message_id or 0)
    return age.total_seconds() < STAYS_FOR


class Reposter:
    """Puts a game's board at the bottom of the chat, as the answer to one of its players."""

    def __init__(self, services: Services, boards: BoardUpdater, sender: EditSender) -> None:
        self._services = services
        self._turns = services.turns
        self._boards = boards
        self._sender = sender

    async def repost(self, reply: Reply, game: Game) -> None:
        if game.damaged:
            raise Refusal("damaged_game")
        is_elsewhere = reply.channel_id != game.channel_id
        exists = await self._sender.finds_board(game)
        if exists and (is_elsewhere or is_fresh(game.message_id)):
            raise Refusal("board_exists", link=game.link)
        game = await self._services.deadlines.enforce(await self._turns.get(game.id))
        if is_elsewhere:
            await self._check_may_move_here(reply, game)
        if game.is_duel:
            check_others_can_see(reply.interaction)
            game = await self._turns.change(game, lambda g: self._fairly(g, reply.user_id, exists))
        await self._boards.post(reply, game)

    def _fairly(self, game: Game, user_id: int, exists: bool) -> Game:
        """Moving the board from under an opponent's finger starts their turn afresh."""
        if game.to_move != user_id:
            game = game.with_new_turn(self._services.clock.now())
        return game if exists else game.owing_a_ping(game.opponent_of(user_id))

    async def _check_may_move_here(self, reply: Reply, game: Game) -> None:
        """Moving a duel to where the opponent cannot see it would win it on time."""
        if reply.guild_id != game.guild_id:
            raise Refusal("repost_there", link=game.link)
        await request_to_play(reply, self._services)
        opponent = game.opponent_of(reply.user_id)
        if opponent and not (game.hidden and await can_see_here(reply.interaction, opponent)):
            raise Refusal("repost_in_sight", link=game.link)
