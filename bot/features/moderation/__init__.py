"""What admins can do about a member or a game, and the guard that keeps barred members out."""

from functools import partial

from bot.chat.routing import Button, Command
from bot.features import Feature
from bot.features.moderation.commands import AdminCards
from bot.features.moderation.store import ADMIN_ACTS, ModerationTables
from bot.games.bars import BARS


def feature(tables: ModerationTables, cards: AdminCards) -> Feature:
    return Feature(
        commands=[
            Command("ttt-admin member", cards.show_member),
            Command("ttt-admin end", cards.show_games),
        ],
        buttons=[
            Button("member", cards.member, admin=True),
            Button("askact", cards.ask, admin=True),
            Button("act", cards.act, admin=True),
            Button("games", cards.games, admin=True),
            Button("askend", cards.ask_to_end, admin=True),
            Button("askendinvitation", partial(cards.ask_to_end, invitation=True), admin=True),
            Button("end", cards.end, admin=True),
            Button("endinvitation", partial(cards.end, invitation=True), admin=True),
        ],
        player_guards=[tables.check_not_barred],
        checks=[tables.check],
        tables=[BARS, ADMIN_ACTS],
    )
