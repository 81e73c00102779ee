"""Games to test with, made without a database."""

from bot.domain.game import AI, Game, Mode
from bot.domain.screen import after_edit

ALICE, BOB, CAROL = 7, 8, 9
NOW, MOVE_TIME = 1000, 60


def against_ai(**changes):
    game = Game(
        id=1,
        guild_id=2,
        channel_id=3,
        message_id=4,
        reachable=True,
        variant_id=3,
        mode=Mode.AGAINST_AI,
        level="easy",
        x_id=ALICE,
        o_id=AI,
        seed=0,
        language="en",
        x_face="❌",
        o_face="⭕",
        colour=0,
        started_at=NOW,
        move_time=MOVE_TIME,
        expires_at=NOW + MOVE_TIME,
    )
    return game._replace(**changes)


def invitation(guest=BOB):
    return against_ai(mode=Mode.DUEL, level=None, o_id=guest, host_id=ALICE, invited=True)


def duel(*cells):
    """A duel after these moves, with its turn on screen."""
    game = invitation().accepted(BOB, NOW)
    for ply, cell in enumerate(cells):
        game = game.moved((ALICE, BOB)[ply % 2], ply, cell, NOW)
    return after_edit(game, game, NOW)
