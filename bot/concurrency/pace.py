"""How fast the bot may send requests that nobody clicked for.

Discord allows 50 requests a second, and bans an address after 10,000 refused ones in ten minutes.
"""

from collections import Counter
from collections.abc import Callable

PER_SECOND = 20
REFUSALS_AT_ONCE = 300
REFUSALS_PER_SECOND = 3
"""With the burst above, this comes to at most 2,100 refusals in ten minutes."""
DMS_AT_ONCE = 8
DMS_PER_SECOND = 1
"""Discord publishes no limit on DMs, but blocks a bot that sends many at once."""
REST = 5
"""After a failure, its server waits this many seconds, so that it cannot use up the refusals."""


class Pace:
    """Counts what was sent in this second, for which server, and what Discord has refused."""

    def __init__(self, now: Callable[[], int], share: Callable[[], float] = lambda: 1) -> None:
        """Discord's limit is for the whole bot, of which this process is `share`."""
        self._now = now
        self._share = share
        self._second = 0
        self._sent: Counter[int] = Counter()
        self._refusals_left = REFUSALS_AT_ONCE
        self._dms_left: float = DMS_AT_ONCE
        self._resting_until: dict[int, int] = {}

    def has_room(self, part: float = 1) -> bool:
        """Whether less than this part of a second's deliveries has been used."""
        self._catch_up()
        most = max(1, part * PER_SECOND * self._share())
        return self._sent.total() < most and self._refusals_left > 0

    def in_turn(self, servers: list[int]) -> list[int]:
        """Those that are not resting, starting with the ones that have had least this second."""
        self._catch_up()
        ready = (server for server in servers if server not in self._resting_until)
        return sorted(ready, key=self._sent.__getitem__)

    def count(self, server: int) -> None:
        self._sent[server] += 1

    def take_dm(self) -> bool:
        """Counts one, if there is room for it."""
        self._catch_up()
        has_room = self._dms_left >= 1
        self._dms_left -= has_room
        return has_room

    def hold_dms(self) -> None:
        """Discord has said that they come too fast."""
        self._catch_up()
        self._dms_left = -DMS_AT_ONCE

    def count_refusal(self) -> None:
        self._refusals_left -= 1

    def failed(self, server: int, *, refused: bool) -> None:
        self._resting_until[server] = self._now() + REST
        self._refusals_left -= refused

    def _catch_up(self) -> None:
        if (now := self._now()) == self._second:
            return
        passed = max(0, now - self._second)
        self._dms_left = min(self._dms_left + passed * DMS_PER_SECOND * self._share(), DMS_AT_ONCE)
        earned = passed * REFUSALS_PER_SECOND
        self._refusals_left = min(self._refusals_left + earned, REFUSALS_AT_ONCE)
        self._resting_until = {
            who: end for who, end in self._resting_until.items() if 0 < end - now <= REST
        }
        self._second = now
        self._sent.clear()
