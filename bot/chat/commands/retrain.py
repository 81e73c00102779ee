"""A retrain started from Discord, with its progress and its report."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.chat.failures import UNREACHABLE
from bot.chat.interactions.access import is_operator
from bot.chat.interactions.reply import Reply
from bot.chat.views.admin import progress_view, report_view, rounds_view
from bot.chat.views.parts import View, card
from bot.errors import Refusal
from bot.i18n import Texts
from bot.services import Services
from bot.services.training import Progress
from engine.learning.taught import Plan
from engine.variants import AnyLogVariant, AnySelfTaught

logger = logging.getLogger(__name__)

PROGRESS_EVERY = 1.5
PROGRESS_FOR = 14 * 60
"""An interaction's token lasts 15 minutes, and Discord counts each use of a dead one against us."""


async def retrain(
    reply: Reply,
    services: Services,
    games: int | None,
    seed: int | None,
    variant: AnyLogVariant,
    force: bool,
) -> None:
    """Replace a log."""
    training = services.training
    operator = is_operator(reply.interaction, services.settings)
    if force and not operator:
        raise Refusal("operators_only")

    async def work(progress: Progress) -> View:
        report = await training.retrain(
            progress, seed, variant, force=force, starts_cooldown=not operator
        )
        return report_view(reply.t, report)

    await _run(reply, services, games, work, "retrain.failed", has_cooldown=not operator)


async def teach(
    reply: Reply, services: Services, variant: AnySelfTaught, plan: Plan, force: bool
) -> None:
    """Give a network more rounds. They take minutes of CPU each, so only operators may."""
    if not is_operator(reply.interaction, services.settings):
        raise Refusal("operators_teach")
    if force:
        raise Refusal("must_win")

    async def work(progress: Progress) -> View:
        return rounds_view(reply.t, await services.teaching.run(variant, plan, progress.advance))

    await _run(reply, services, plan.rounds * plan.games, work, "rounds.failed", has_cooldown=False)


async def _run(
    reply: Reply,
    services: Services,
    games: int | None,
    work: Callable[[Progress], Awaitable[View]],
    failure: str,
    *,
    has_cooldown: bool,
) -> None:
    async with services.training.reserve(games) as progress:
        if has_cooldown:
            await services.training.check_cooldown()
        posted = await reply.post(progress_view(reply.t, 0))
        task = asyncio.create_task(_outcome(reply.t, work(progress), failure))
        try:
            while not (await asyncio.wait([task], timeout=PROGRESS_EVERY))[0]:
                if time.monotonic() < reply.arrived + PROGRESS_FOR:
                    with suppress(*UNREACHABLE):
                        await posted.edit(progress_view(reply.t, progress.share))
        finally:
            task.cancel()
    try:
        await posted.edit(task.result())
    except UNREACHABLE:
        await reply.interaction.user.send(view=task.result())


async def _outcome(t: Texts, work: Awaitable[View], failure: str) -> View:
    try:
        return await work
    except Refusal as refusal:
        return card(t(refusal.key, **refusal.values))
    except Exception:
        logger.exception("The retrain failed")
        return card(t(failure))
