"""A club that runs itself: a server's schedule, and the greeting that leads to it."""

from bot.features import Feature
from bot.features.club.delivery import ScheduleDelivery
from bot.features.club.store import SCHEDULES, Schedules
from bot.games.outbox import Chores


def feature(schedules: Schedules, delivery: ScheduleDelivery) -> Feature:
    return Feature(
        chores=[Chores(SCHEDULES.name, delivery.deliver)],
        tables=[SCHEDULES],
        checks=[schedules.check],
    )
