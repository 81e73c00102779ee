"""What one side of a duel can offer the other: a draw, or a rematch."""

from bot.domain.clocks import offer_time
from bot.domain.game import Ending, Game
from bot.errors import Refusal


def with_draw_offer(game: Game, user_id: int, ply: int) -> Game:
    """Make the offer, or accept the other side's. An outdated click does neither."""
    mark = game.mark_of(user_id)
    if not game.is_running_duel or ply != len(game.moves):
        return game
    if game.draw_by == mark:
        raise Refusal("draw_waiting")
    return game.ended(Ending.AGREED) if game.draw_by else game._replace(draw_by=mark)


def with_rematch_offer(game: Game, user_id: int, now: int) -> Game:
    ends = now + offer_time(game.move_time)
    return game._replace(rematch_by=user_id, rematch_offer_ends_at=ends, redraw_at=ends)


def without_rematch_offer(game: Game) -> Game:
    return game._replace(rematch_by=None, rematch_offer_ends_at=None)


def rematch_offerer(game: Game, now: int) -> int | None:
    """Whose offer stands. An offer lapses, or someone long gone could be put on a clock."""
    return game.rematch_by if now < (game.rematch_offer_ends_at or 0) else None
