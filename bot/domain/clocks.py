"""How long things take and last. All are in seconds."""

MINUTE, HOUR, DAY = 60, 3600, 24 * 3600

CLOCKS = (15, 30, MINUTE, 3 * MINUTE, 10 * MINUTE, HOUR, 6 * HOUR, 12 * HOUR, DAY, 3 * DAY)
"""A duel or a tournament may give one of these for each move."""
SLOW = HOUR
"""With this much for a move, people are not expected to be watching, so they get notices."""
HIDDEN_TIME = 7 * DAY
"""A duel whose board cannot be shown waits this long for someone to post it again."""
CONFIRM_WITHIN = 10
"""If a click has not shown a duel's new turn by then, the queue of edits does."""


def offer_time(move_time: int) -> int:
    """How long an invitation, or an offer of a rematch, stands."""
    return max(10 * MINUTE, move_time)


def arrival_time(move_time: int) -> int:
    """How long a tournament's players have to open their game, once a round has begun."""
    return max(5 * MINUTE, move_time)


def reminder_time(due_at: int, move_time: int) -> int | None:
    """When to warn the player to move: with a quarter of their time left."""
    return due_at - move_time // 4 if move_time >= SLOW else None
