"""The ways into a game: `/tictactoe`, Rematch, `/ttt games` and `/ttt help`."""

from bot.boards.clicks import GameClicks
from bot.chat.routing import DOUBLE_TAP, Button, Command, choices
from bot.features import Feature
from bot.features.lobby.commands import FIRST, Play
from bot.features.lobby.game_list import GameList
from bot.features.lobby.help import help_page, help_view
from bot.features.lobby.rematch import Rematches
from bot.games.retention import Erasure


def feature(play: Play, rematches: Rematches, game_list: GameList, clicks: GameClicks) -> Feature:
    return Feature(
        commands=[
            Command("tictactoe", play.start, {"first": choices("first", FIRST)}, public=True),
            Command("ttt games", game_list.show),
            Command("ttt help", help_view),
        ],
        buttons=[
            Button("play", play.tap, once_in=DOUBLE_TAP),
            clicks.on_board("rematch", play.rematch),
            Button("leave", game_list.ask_leave),
            Button("left", game_list.leave),
            Button("repost", game_list.repost),
            Button("mygames", game_list.turn_page),
            Button("servergames", game_list.in_server),
            Button("joingame", game_list.join),
            Button("help", help_page),
        ],
        on_board=[play.rematch_extras],
        erasures=[Erasure(rematches.erase)],
    )
