"""What a game's record learns from each attempt to draw it.

A clock runs only while its player could move. So a duel's clock starts when an edit is known to
have shown the turn, and stops whenever the message may be showing something else. In each function,
`drawn` is the record that was sent and `game` is the newest one.
"""

from bot.domain.game import Game
from bot.domain.offers import rematch_offerer, without_rematch_offer

DOUBT_TIME = 30
"""An edit that got no answer is taken to be able to land for this many seconds more."""


def as_shown(game: Game, now: int, skew: int) -> Game:
    """The record to draw: with the clock that drawing it will start, in the calendar's time."""
    if game.hidden:
        game = game.with_clock(now)
    if game.rematch_by and not rematch_offerer(game, now):
        game = without_rematch_offer(game)
    return in_calendar_time(game, skew)


def in_calendar_time(game: Game, skew: int) -> Game:
    if not skew:
        return game
    return game._replace(
        expires_at=game.expires_at and game.expires_at + skew,
        move_due_at=game.move_due_at and game.move_due_at + skew,
        rematch_offer_ends_at=game.rematch_offer_ends_at and game.rematch_offer_ends_at + skew,
    )


def after_post(game: Game, channel_id: int, message_id: int, now: int) -> Game:
    """The board is in a new message. One that it has left in this channel must point there."""
    is_left_behind = game.channel_id == channel_id and game.message_id != message_id
    old = game.message_id if is_left_behind and not game.ending else None
    game = game._replace(channel_id=channel_id, message_id=message_id, old_message_id=old)
    return game._replace(redraw_at=now) if old and game.reachable else game


def after_edit(game: Game, drawn: Game, now: int) -> Game:
    """The game's own message now shows `drawn`."""
    if not same_turn(game, drawn):
        return game.out_of_sight(now)._replace(redraw_at=now)
    if now < game.doubt_until:
        return game._replace(redraw_at=game.doubt_until)
    queued_meanwhile = game.revision != drawn.revision and game.is_due_an_edit(now)
    if game.hidden:
        game = game.with_clock(now)
    if queued_meanwhile:
        return game
    if game.old_message_id and game.reachable:
        return game._replace(redraw_at=now)
    # The edit at a move's deadline finds out whether the board is still there to be played on.
    next_edit = game.move_due_at or game.rematch_offer_ends_at
    return game._replace(redraw_at=next_edit if next_edit and next_edit > now else None)


def after_failed_edit(game: Game, drawn: Game, now: int, retry_at: int, *, may_land: bool) -> Game:
    """A duel's clock runs on only if its turn was already up, and `drawn` cannot spoil that."""
    if not (game.is_duel and same_turn(game, drawn)):
        game = game.out_of_sight(now)
    if may_land:
        game = game._replace(doubt_until=now + DOUBT_TIME)
    return game._replace(redraw_at=retry_at)


def same_turn(one: Game, another: Game) -> bool:
    return (one.moves, one.invited, one.ending) == (another.moves, another.invited, another.ending)
