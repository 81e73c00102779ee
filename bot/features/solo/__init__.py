"""Games against the AI, each person's rating and best result in them, and what to try next."""

from bot.boards.cells import BoardAction
from bot.boards.updater import Boards
from bot.boards.view import LEVEL_CODES
from bot.chat.reply import Reply
from bot.chat.routing import DOUBLE_TAP, Button
from bot.errors import Refusal
from bot.features import Charted, Feature, Ranking
from bot.features.solo.bests import AI_BESTS, RANKING, note_when_it_ends
from bot.features.solo.service import Solo
from bot.features.solo.store import AI_RATINGS, Skills, erase_from_games, rate_when_it_ends
from bot.features.solo.views import result_extras, skills_section
from bot.games.retention import Erasure
from engine.variants import BY_ID


def feature(solo: Solo, skills: Skills, boards: Boards) -> Feature:
    async def play(reply: Reply, _: int, variant_id: int, level_code: int) -> None:
        if variant_id not in BY_ID or level_code >= len(LEVEL_CODES):
            raise Refusal("unknown_button")
        request = await reply.caller.request()
        game = await solo.start(request, BY_ID[variant_id], LEVEL_CODES[level_code], "me")
        await boards.post_new(reply, game)

    async def record(reply: Reply, user_id: int) -> Charted | None:
        """A rating spans servers, so others see it only where a board has shown it already."""
        if user_id != reply.user_id and not await skills.has_played_in(reply.guild_id, user_id):
            return None
        found = await skills.of(user_id)
        return skills_section(reply.t, found) if found else None

    return Feature(
        buttons=[Button(BoardAction.PLAY, play, once_in=DOUBLE_TAP)],
        on_start=[solo.with_strength],
        on_end=[rate_when_it_ends, note_when_it_ends],
        on_board=[result_extras],
        in_record=[record],
        rankings=[Ranking("ai", RANKING, per_board=True)],
        tables=[AI_RATINGS, AI_BESTS],
        erasures=[Erasure(erase_from_games)],
        checks=[skills.check],
    )
