"""More rounds of self-play for a network that is in use."""

import asyncio
import logging
import secrets
from base64 import b64decode
from collections.abc import Callable
from contextlib import aclosing

from bot.errors import Refusal
from bot.services.networks import Networks
from bot.services.worker import Worker
from engine.learning.taught import GAMES_IN_A_ROUND, MOST_IN_A_ROUND, Plan, Round
from engine.variants import AnySelfTaught

logger = logging.getLogger(__name__)


def plan_of(rounds: int | None, games: int | None, seed: int | None) -> Plan:
    if (games or 0) > MOST_IN_A_ROUND:
        raise Refusal("round_too_long", most=MOST_IN_A_ROUND)
    return Plan(
        rounds or 1, games or GAMES_IN_A_ROUND, secrets.randbits(32) if seed is None else seed
    )


class Teaching:
    """Has the worker play the rounds. Callers hold `Training.reserve` meanwhile."""

    def __init__(self, worker: Worker, networks: Networks) -> None:
        self._worker = worker
        self._networks = networks

    async def run(
        self, variant: AnySelfTaught, plan: Plan, advance: Callable[[int], None]
    ) -> list[Round]:
        """Each winner goes live at once, so a stop loses only the round that is under way."""
        champion = await asyncio.to_thread((await self._networks.network(variant)).pack)
        rounds, job = [], self._worker.results("train", variant.id, *plan, given=champion)
        async with aclosing(job):
            async for news in job:
                if isinstance(news, int):
                    advance(news)
                    continue
                number, score, packed = news
                if packed:
                    await self._networks.publish(variant, b64decode(packed))
                    logger.info("The %s network of round %d is live", variant.name, number)
                winner = await self._networks.network(variant) if packed else None
                rounds.append(Round(number, score, winner))
        return rounds
