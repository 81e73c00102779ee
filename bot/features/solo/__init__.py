"""Games against the AI, each person's rating and best result in them, and what to try next."""

from bot.chat.reply import Reply
from bot.features import Charted, Feature, Ranking
from bot.features.solo.bests import AI_BESTS, RANKING, note_when_it_ends
from bot.features.solo.service import Solo
from bot.features.solo.store import AI_RATINGS, Skills, erase_from_games, rate_when_it_ends
from bot.features.solo.views import result_extras, skills_section
from bot.games.retention import Erasure


def feature(solo: Solo, skills: Skills) -> Feature:
    async def record(reply: Reply, user_id: int) -> Charted | None:
        """A rating spans servers, so others see it only where a board has shown it already."""
        if user_id != reply.user_id and not await skills.has_played_in(reply.guild_id, user_id):
            return None
        found = await skills.of(user_id)
        return skills_section(reply.t, found) if found else None

    return Feature(
        on_start=[solo.with_strength],
        on_end=[rate_when_it_ends, note_when_it_ends],
        on_board=[result_extras],
        in_record=[record],
        rankings=[Ranking("ai", RANKING, per_board=True)],
        tables=[AI_RATINGS, AI_BESTS],
        erasures=[Erasure(erase_from_games)],
        checks=[skills.check],
    )
