"""Who has a reward role from the bot, and whom to see to next."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from bot.clock import DAY, HOUR

CHECK_EVERY = DAY
"""Without the members intent, only asking shows that a holder has left, or has come back."""
ERASED_KEPT_FOR = HOUR // 2
"""If Discord stays out of reach for this long, an erased person's ID goes and the role stays."""


class Trouble(StrEnum):
    LEFT = "left"
    REFUSED = "refused"


class Award(NamedTuple):
    """One role, and one member who is to have it or still has it."""

    role_id: int
    user_id: int
    given: bool = False
    """The bot has given it, or may have. Otherwise it is not the bot's to take."""
    trouble: str | None = None
    check_at: int = 0
    """When to ask Discord again. It is 0 during a request, so that a crash leaves it due."""

    @property
    def key(self) -> tuple[int, int]:
        return self.role_id, self.user_id


def agenda(known: Iterable[Award], earned: Collection[tuple[int, int]]) -> list[Award]:
    """Every award, in the order in which they are due. `earned` has the keys of those that stand.

    One that has lapsed is due at once, unless Discord has refused to take it back.
    """
    awards = {key: Award(*key) for key in earned}
    for award in known:
        keeps_its_time = award.key in earned or (award.given and award.trouble)
        awards[award.key] = award if keeps_its_time else award._replace(check_at=0)
    return sorted(awards.values(), key=lambda award: (award.check_at, award.key in earned))
