"""Each server's apprentice: an AI that starts from nothing and learns from those who play it."""

from bot.chat.routing import SHARED_FOR, Button, Command
from bot.clock import DAY, Clock
from bot.db.database import Database
from bot.features import Feature, News
from bot.features.apprentice.checks import ApprenticeChecks
from bot.features.apprentice.commands import ApprenticeCard
from bot.features.apprentice.service import Apprentices
from bot.features.apprentice.store import APPRENTICES as APPRENTICES
from bot.features.apprentice.store import STRENGTHS as STRENGTHS
from bot.features.apprentice.store import TABLES, latest_milestone
from bot.features.apprentice.store import TEACHERS as TEACHERS
from bot.features.apprentice.views import lesson_extras, milestone_news
from bot.i18n import Texts
from engine.variant import APPRENTICE

NEWS_FOR = 3 * DAY


def feature(
    apprentices: Apprentices,
    card: ApprenticeCard,
    checks: ApprenticeChecks,
    db: Database,
    clock: Clock,
) -> Feature:
    async def news(t: Texts, guild_id: int) -> News | None:
        if not (latest := await latest_milestone(db.read, guild_id, clock.now() - NEWS_FOR)):
            return None
        milestone, at, name = latest
        return News(at, milestone_news(t, milestone, at + clock.skew(), name))

    return Feature(
        commands=[Command("ttt apprentice", card.show)],
        buttons=[
            Button("shareapprentice", card.share, once_in=SHARED_FOR),
            Button("askreset", card.ask_reset),
            Button("reset", card.reset),
            Button("apprentice", card.show_again),
        ],
        on_start=[apprentices.with_name],
        own_logs=[(APPRENTICE, apprentices.log_for)],
        on_end=[apprentices.learn_from],
        on_board=[lesson_extras],
        news=[news],
        checks=[checks.check],
        tables=TABLES,
    )
