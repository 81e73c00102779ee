"""A club that runs itself: a server's schedule, and the greeting that leads to it."""

from bot.chat.routing import Button, ButtonHandler, Command
from bot.features import Feature
from bot.features.club.commands import ScheduleScreen
from bot.features.club.delivery import ScheduleDelivery
from bot.features.club.greeting import Greeter
from bot.features.club.news import Coming
from bot.features.club.store import SCHEDULES, Schedules
from bot.games.outbox import Chores


def feature(
    schedules: Schedules,
    delivery: ScheduleDelivery,
    screen: ScheduleScreen,
    greeter: Greeter,
    coming: Coming,
) -> Feature:
    controls: dict[str, ButtonHandler] = {
        "schedule": screen.turn_to,
        "schedulepage": screen.pick_page,
        "schedulerun": screen.run,
        "scheduleswitch": screen.switch,
        "schedulepick": screen.pick,
        "schedulechannel": screen.pick_channel,
        "scheduleband": screen.pick_band,
        "schedulezone": screen.pick_zone,
        "schedulepreview": screen.preview,
    }
    return Feature(
        commands=[Command("ttt-admin schedule", screen.open)],
        buttons=[Button(*control, admin=True, cost=0.25) for control in controls.items()],
        chores=[Chores(SCHEDULES.name, delivery.deliver)],
        on_join=[greeter.greet],
        in_status=[screen.status],
        news=[coming.tournament, coming.season],
        tables=[SCHEDULES],
        checks=[schedules.check],
    )
