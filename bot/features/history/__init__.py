"""What finished games add up to: people's records and replays, a server's status and export."""

from bot.chat.job import Job
from bot.chat.routing import SHARED_FOR, Button, Command
from bot.clock import DAY
from bot.features import Feature
from bot.features.history.commands import OwnRecord, ServerRecord
from bot.features.history.status import FIGURES, MEMBERS, Status
from bot.features.history.store import History
from bot.features.history.tallies import TALLIES, count_when_it_ends
from bot.features.history.weeks import ACTIVE, FIRST, Weeks, note_when_it_ends


def feature(
    history: History, own: OwnRecord, server: ServerRecord, status: Status, weeks: Weeks
) -> Feature:
    return Feature(
        commands=[
            Command("ttt stats", own.stats),
            Command("ttt history", own.history),
            Command("ttt-admin status", status.members),
            Command("ttt-admin export", server.export),
        ],
        buttons=[
            Button("stats", own.stats_page),
            Button("history", own.turn_page),
            Button("replay", own.replay),
            Button("sharereplay", own.share_replay, once_in=SHARED_FOR),
            Button("erase", own.ask_erase),
            Button("erased", own.erase),
            Button("keep", own.keep),
            Button(MEMBERS, status.back, admin=True),
            Button(FIGURES, status.figures, admin=True),
        ],
        jobs=[Job(weeks.forget_old, DAY)],
        on_end=[count_when_it_ends, note_when_it_ends],
        tables=[TALLIES, ACTIVE, FIRST],
        checks=[history.check],
    )
