"""Roles that follow a server's titles."""

from bot.chat.job import Job
from bot.chat.routing import Button
from bot.features import Feature
from bot.features.rewards import views
from bot.features.rewards.commands import RewardsPage
from bot.features.rewards.delivery import RoleDelivery
from bot.features.rewards.rules import ERASED_KEPT_FOR
from bot.features.rewards.store import AWARDS, ERASED, QUEUE, ROLES, Awards, Rewards
from bot.games.outbox import Chores
from bot.games.retention import Erasure


def feature(page: RewardsPage, rewards: Rewards, awards: Awards, delivery: RoleDelivery) -> Feature:
    return Feature(
        buttons=[
            Button(views.OPEN, page.open, admin=True),
            Button(views.CHOOSE, page.choose, admin=True),
        ],
        jobs=[Job(awards.forget_overdue, ERASED_KEPT_FOR)],
        chores=[Chores(QUEUE.name, delivery.deliver)],
        on_titles=[rewards.on_titles],
        in_schedule=[views.open_button],
        in_status=[page.in_status],
        tables=[QUEUE, ROLES, AWARDS, ERASED],
        erasures=[Erasure(awards.before_erasing)],
    )
