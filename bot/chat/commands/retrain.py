"""A retrain started from Discord, with its progress and its report."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress

from bot.chat.failures import UNREACHABLE
from bot.chat.interactions.access import is_operator
from bot.chat.interactions.reply import Reply
from bot.chat.views.admin import progress_view, report_view
from bot.chat.views.parts import View, card
from bot.errors import Refusal
from bot.i18n import Texts
from bot.services import Services
from bot.services.training import Report
from engine.variants import AnyVariant

logger = logging.getLogger(__name__)

PROGRESS_EVERY = 1.5


async def retrain(
    reply: Reply,
    services: Services,
    games: int | None,
    seed: int | None,
    variant: AnyVariant,
    force: bool,
) -> None:
    training = services.training
    operator = is_operator(reply.interaction, services.settings)
    if force and not operator:
        raise Refusal("operators_only")
    async with training.reserve(games) as progress:
        if not operator:
            await training.check_cooldown()
        posted = await reply.post(progress_view(reply.t, 0))
        work = asyncio.create_task(
            _outcome(
                reply.t,
                training.retrain(
                    progress, seed, variant, force=force, starts_cooldown=not operator
                ),
            )
        )
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_EVERY))[0]:
                with suppress(*UNREACHABLE):
                    await posted.edit(progress_view(reply.t, progress.share))
        finally:
            work.cancel()
    try:
        await posted.edit(work.result())
    except UNREACHABLE:  # An interaction's token lasts 15 minutes.
        await reply.interaction.user.send(view=work.result())


async def _outcome(t: Texts, work: Awaitable[Report]) -> View:
    try:
        return report_view(t, await work)
    except Refusal as refusal:
        return card(t(refusal.key, **refusal.values))
    except Exception:
        logger.exception("The retrain failed")
        return card(t("retrain.failed"))
