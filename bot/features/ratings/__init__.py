"""Duel ratings, each server's leaderboards, its seasons, and the title of their leader."""

from functools import partial

from bot.chat.routing import SHARED_FOR, Button, Command, choices
from bot.features import Feature, Routine
from bot.features.ratings.closing import Closing
from bot.features.ratings.commands import Leaderboards
from bot.features.ratings.leaders import LEADER, Leaders
from bot.features.ratings.leavers import LEAVERS
from bot.features.ratings.rankings import KINDS
from bot.features.ratings.seasons import SEASON_OCCASIONS, SEASON_PLACES, SEASONS
from bot.features.ratings.store import MEETINGS, RATINGS, UNRANKED, Ratings
from bot.features.ratings.views import changes_extras
from bot.games.occasion import Period
from bot.games.retention import Erasure
from bot.games.titles import Title


def feature(ratings: Ratings, boards: Leaderboards, closing: Closing, leaders: Leaders) -> Feature:
    # The other features are not all built yet, so the kinds cannot be read from them.
    kinds = choices("kind", KINDS)
    return Feature(
        commands=[
            Command("ttt leaderboard", boards.show, {"kind": kinds}),
            Command("ttt-admin season", closing.ask),
        ],
        buttons=[
            Button("leaders", boards.view),
            Button("shareleaders", partial(boards.share, boards.view), once_in=SHARED_FOR),
            Button("ranking", boards.ranking),
            Button("shareranking", partial(boards.share, boards.ranking), once_in=SHARED_FOR),
            Button("closeseason", closing.by_hand, admin=True),
        ],
        routines=[Routine(Period.MONTHLY, closing.on_schedule)],
        on_end=[ratings.when_a_game_ends],
        on_board=[changes_extras],
        in_record=[boards.titles],
        titles=[Title(LEADER, leaders.holders)],
        news=[closing.news],
        tables=[RATINGS, MEETINGS, UNRANKED, LEAVERS, SEASONS, SEASON_PLACES, SEASON_OCCASIONS],
        erasures=[
            Erasure(ratings.erase_from_games, ratings.locks_of),
            Erasure(leaders.before_erasing),
        ],
        checks=[ratings.check],
    )
