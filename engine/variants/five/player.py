"""Levels `easy` to `master` on 5×5, where the log has never seen the position.

The filter reads forced sequences from the rules. A network trained on the log then says which
replies will look good to the opponent, and fresh random games try each move against those. The
best move is the one whose tempting replies lose by force.
"""

import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board import Board, mirror_moves
from engine.decision import Basis, Decision
from engine.learning.network import Floats, Trainer
from engine.learning.scoring import decide, survivors
from engine.variants.five import forcing
from engine.variants.five.bits import BITS, CELLS, Masks, each_cell, free, sensible, sides, wins_at
from engine.variants.five.model import FeatureModel
from engine.variants.five.playouts import play_out


class Effort(NamedTuple):
    """What sets one level apart from another."""

    horizon: int
    """It sees a forced result only this many plies ahead: 1 to take a win, 2 to block one."""
    games: int
    """It plays this many fresh games for each move that passes the filter."""
    trust: float
    """What the log taught about a move weighs this much against the fresh games."""
    second_looks: int = 0
    """It may read deeper into its choice this often, and choose again if that loses."""


EFFORT = {
    "easy": Effort(horizon=1, games=1, trust=0.01),
    "medium": Effort(horizon=2, games=3, trust=0.2),
    "hard": Effort(horizon=4, games=10, trust=1),
    "master": Effort(horizon=CELLS, games=500, trust=1, second_looks=5),
}

SHARPNESS = 30
"""The higher this is, the more the opponent is expected to prefer the replies that look best."""
UNNOTICED = 0.5
"""The opponent is expected to overlook a plain run of threats with this chance."""
LIKELY = 0.05
"""`master` looks for a deeper trap behind each reply that is at least this likely."""
FIRST_TRAP_PLY = 2
"""Before this ply, a deep trap could backfire further ahead than the filter reads."""
DISCOUNT = 0.3
"""A result is multiplied by this for each ply that it lies ahead, because early traps work best."""
LOSS_WEIGHT = 0.3
"""A lost game weighs this much against a won one, since the filter prevents most losses."""
TIME_LIMIT = 5.0
"""After this many seconds it takes no more second looks. Only an overloaded machine gets there."""


def choose(board: Board, model: FeatureModel, level: str, trainer: Trainer) -> Decision:
    effort, deadline = EFFORT[level], time.monotonic() + TIME_LIMIT
    values = forcing.move_values(board, effort.horizon)
    tally, rates = try_moves(board, survivors(board, values), model, effort, trainer)
    decision = decide(board, values, tally.tolist(), rates.tolist(), trainer)
    for _ in range(effort.second_looks):
        settled = values[decision.move] != 0 or len(survivors(board, values)) == 1
        if settled or time.monotonic() > deadline:
            break
        if not (loss := forcing.deep_loss(board, decision.move)):
            break
        values |= dict.fromkeys(mirror_moves(board, decision.move), loss)
        decision = decide(board, values, tally.tolist(), rates.tolist(), trainer)
    return replace(decision, basis=Basis.FRESH_GAMES)


def try_moves(
    board: Board, cells: list[int], model: FeatureModel, effort: Effort, trainer: Trainer
) -> tuple[NDArray[np.int64], Floats]:
    """By cell: the fresh games won, drawn and lost, and their worth from 0 to 1."""
    tally = np.zeros((CELLS, 3), dtype=np.int64)
    if board.play(cells[0]).is_over or board.ply >= CELLS - 2:
        return tally, np.full(CELLS, 0.5)
    mine, theirs = sides(board)
    mine, theirs = mine | BITS[cells], theirs.repeat(len(cells))
    fatal = wins_at(theirs, mine) != 0
    move, reply = each_cell(sensible(free(mine, theirs), wins_at(mine, theirs)))
    mine, theirs = mine[move], theirs[move] | reply

    appeal = model.appeal(mine, theirs, trainer)
    odds, trapped = _predict_replies(board, move, mine, theirs, appeal, effort.horizon)
    games = trainer.rng.multinomial(effort.games * len(cells), odds / len(cells))
    line = np.arange(len(move)).repeat(games)
    results = np.where(trapped[line], 1, play_out(mine[line], theirs[line], trainer.rng))
    results[fatal[move[line]]] = -1

    cell = np.array(cells)[move[line]]
    np.add.at(tally, (cell, 1 - np.sign(results)), 1)
    weights = np.sign(results).clip(-LOSS_WEIGHT) * DISCOUNT ** (np.abs(results) - 1.0)
    worth = np.bincount(cell, weights, CELLS) / tally.sum(axis=1).clip(1)
    worth[cells] += effort.trust * np.bincount(move, appeal * odds)
    # The differences are small, so spread them out before a network has to tell them apart.
    least, most = worth[cells].min(), worth[cells].max()
    return tally, (worth - least) / (most - least) if most > least else np.full(CELLS, 0.5)


def _predict_replies(
    board: Board, move: NDArray[np.intp], mine: Masks, theirs: Masks, appeal: Floats, horizon: int
) -> tuple[Floats, NDArray[np.bool_]]:
    """For each reply to each move: how likely it is, and whether it loses by force."""
    trapped = forcing.forced_win(mine, theirs) <= horizon
    odds = np.exp(-SHARPNESS * appeal) * np.where(trapped, UNNOTICED, 1)
    odds /= np.bincount(move, odds)[move]
    if horizon == CELLS and board.ply >= FIRST_TRAP_PLY:
        likely = np.flatnonzero(~trapped & (odds > LIKELY))
        trapped[likely] = forcing.quiet_win(mine[likely], theirs[likely], 1) < forcing.NEVER
    return odds, trapped
