"""Swiss tournaments, posted by an admin or every week."""

from bot.chat.job import Job
from bot.chat.routing import Button, Command
from bot.clock import MINUTE
from bot.features import Feature, Routine
from bot.features.tournaments.admin import AdminCommands
from bot.features.tournaments.champions import Champions
from bot.features.tournaments.commands import TournamentCommands
from bot.features.tournaments.delivery import TournamentDelivery
from bot.features.tournaments.message import TournamentMessage
from bot.features.tournaments.service import Tournaments
from bot.features.tournaments.store import (
    ENTRANTS,
    ON_A_KNOWN_BOARD,
    PAIRINGS,
    TOURNAMENTS,
    TournamentTables,
)
from bot.features.tournaments.threads import Threads
from bot.features.tournaments.views import board_extras
from bot.features.tournaments.weekly import Weekly
from bot.games.occasion import Period
from bot.games.outbox import Posts
from bot.games.retention import Erasure
from bot.games.titles import Title


def feature(
    tables: TournamentTables,
    tournaments: Tournaments,
    delivery: TournamentDelivery,
    threads: Threads,
    weekly: Weekly,
    champions: Champions,
    message: TournamentMessage,
    on: TournamentCommands,
    admin: AdminCommands,
) -> Feature:
    loading = message.loading
    return Feature(
        commands=[Command("ttt-admin tournament", admin.create, public=True)],
        buttons=[
            Button("enter", loading(on.join)),
            Button("withdraw", loading(on.withdraw)),
            Button("sitout", loading(on.sit_out)),
            Button("stayin", on.stay_in),
            Button("opengame", loading(on.open_game), free=True),
            Button("standings", loading(on.standings)),
            Button("reposttournament", loading(message.repost)),
            Button("manage", loading(admin.manage), admin=True),
            Button("startnow", loading(admin.start_now), admin=True),
            Button("askcalloff", loading(admin.ask_cancel), admin=True),
            Button("calloff", loading(admin.cancel), admin=True),
        ],
        jobs=[Job(weekly.follow_calendar, MINUTE), Job(threads.look_for_closed, MINUTE)],
        posts=[Posts(TOURNAMENTS.name, delivery.deliver, ON_A_KNOWN_BOARD, can_wait=True)],
        routines=[Routine(Period.WEEKLY, weekly.run, weekly.stands)],
        news=[weekly.news],
        titles=[Title("champion", champions.holders)],
        on_bar=[tournaments.remove_everywhere, champions.after_bar],
        on_end=[tables.hear_of_result],
        on_outage=[tables.after_outage],
        on_board=[board_extras],
        in_game_list=[on.entries],
        in_record=[on.record],
        tables=[TOURNAMENTS, ENTRANTS, PAIRINGS],
        erasures=[Erasure(tables.erase), Erasure(champions.erase)],
        checks=[tables.check],
    )
