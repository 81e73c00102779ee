"""Keeping one person, or everyone at once, from swamping the bot."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.errors import Refusal

MOST_AT_ONCE = 400
"""With more interactions than this under way, answers would miss Discord's deadline."""
MOST_AT_ONCE_EACH = 8
MOST_REMEMBERED = 20_000
MINUTE = 60


class Limits:
    """Counts interactions under way, and each person's recent commands."""

    def __init__(self, per_minute: int, now: Callable[[], int]) -> None:
        self._cost = MINUTE / per_minute
        self._now = now
        self._under_way: Counter[int] = Counter()
        self._total = 0
        self._paid_off_at: OrderedDict[int, float] = OrderedDict()

    @contextmanager
    def admit(self, user_id: int) -> Iterator[None]:
        if self._under_way[user_id] >= MOST_AT_ONCE_EACH:
            raise Refusal("slow_down")
        if self._total >= MOST_AT_ONCE:
            raise Refusal("busy")
        self._total += 1
        self._under_way[user_id] += 1
        try:
            yield
        finally:
            self._total -= 1
            self._under_way[user_id] -= 1
            if not self._under_way[user_id]:
                del self._under_way[user_id]

    def charge(self, user_id: int) -> None:
        """Count one command. A person may run up to a minute's worth into debt."""
        now = self._now()
        paid_off_at = max(self._paid_off_at.get(user_id, now), now) + self._cost
        if round(paid_off_at - now, 3) > MINUTE:
            raise Refusal("slow_down")
        self._paid_off_at[user_id] = paid_off_at
        self._paid_off_at.move_to_end(user_id)
        if len(self._paid_off_at) > MOST_REMEMBERED:
            self._paid_off_at.popitem(last=False)
