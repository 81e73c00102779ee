"""Moving a tournament on. However a pairing goes, it gets an outcome, so nothing can stall one."""

from collections.abc import Mapping

from bot.clock import MINUTE
from bot.errors import Refusal
from bot.features.tournaments import entries
from bot.features.tournaments.pairing import next_round
from bot.features.tournaments.rules import Entrant, Outcome, Pairing, Stage, Status, Tournament
from bot.games.game import Ending, Game


def advanced(
    tournament: Tournament, games: Mapping[int, Game], now: int, skew: int = 0
) -> Tournament:
    """With all that has happened by now. `games` are this round's, by ID."""
    if tournament.stage is Stage.JOINING:
        tournament = entries.advanced(tournament, tournament.due_on_clock(skew) - now)
        return _begun(tournament, now) if tournament.stage is Stage.PLAYING else tournament
    if tournament.stage is not Stage.PLAYING:
        return tournament
    if tournament.owes_a_call:
        tournament = with_time_to_come(tournament, now)
    for pairing in tournament.this_round:
        game = games.get(pairing.game_id or 0)
        if not pairing.outcome and (outcome := _outcome(tournament, pairing, game, now)):
            tournament = _settled(tournament, pairing, outcome)
    if not all(pairing.outcome for pairing in tournament.this_round):
        return tournament
    if tournament.round >= tournament.last_round or len(tournament.active) < 2:
        return tournament.with_news(Stage.FINISHED)
    return _begun(tournament, now)


def arrival_time(move_time: int) -> int:
    """How long players have to open their game, once a round has begun."""
    return max(5 * MINUTE, move_time)


def with_time_to_come(tournament: Tournament, now: int) -> Tournament:
    """Whoever hears of the round only now has the whole time too."""
    whole = now + arrival_time(tournament.move_time)
    if tournament.stage is not Stage.PLAYING or tournament.due_at >= whole:
        return tournament
    # Each move costs an edit of every invitation, so with DMs to go it moves a minute further.
    owes_dms = any(entrant.awaits_dm for entrant in tournament.entrants)
    return tournament._replace(due_at=whole + MINUTE * owes_dms)


def can_be_opened(game: Game | None) -> bool:
    """Whether a pairing needs a game: it has had none, or its invitation was lost or ran out."""
    lost = (Ending.GONE, Ending.DAMAGED, Ending.ADMIN, Ending.EXPIRED)
    return game is None or (game.invited and game.ending in lost)


def seat(tournament: Tournament, user_id: int) -> tuple[Entrant, Pairing]:
    """Refuses whoever has no game to play in this round."""
    tournament.check_open()
    entrant = tournament.entered(user_id)
    if entrant.status is Status.REMOVED:
        raise Refusal("not_entered")
    pairing = tournament.pairing_of(entrant)
    if pairing is None or pairing.outcome:
        raise Refusal("bye" if pairing and pairing.o is None else "wait_for_round")
    return entrant, pairing


def _begun(tournament: Tournament, now: int) -> Tournament:
    return tournament.with_news(Stage.PLAYING)._replace(
        pairings=(*tournament.pairings, *next_round(tournament)),
        due_at=now + arrival_time(tournament.move_time),
    )


def _outcome(
    tournament: Tournament, pairing: Pairing, game: Game | None, now: int
) -> Outcome | None:
    if game is None or can_be_opened(game):
        absent = {n for n in pairing.players if tournament.numbered(n).status is not Status.PLAYING}
        if not absent and now >= tournament.due_at:
            absent = {n for n in pairing.players if n != pairing.opener}
        return _without(pairing, absent)
    if game.ending is None:
        return None
    if game.invited:  # Its opener has cancelled it, or the other side has declined it.
        cancelled = game.ending is Ending.CANCELLED
        return _without(pairing, {n for n in pairing.players if (n == pairing.opener) == cancelled})
    if game.ending is Ending.UNSTARTED:
        return _without(pairing, {pairing.players[len(game.moves)]})
    if not game.has_result:
        return Outcome.NO_RESULT
    return {"X": Outcome.X_WON, "O": Outcome.O_WON, None: Outcome.DRAWN}[game.winner]


def _without(pairing: Pairing, absent: set[int]) -> Outcome | None:
    if pairing.x in absent:
        return Outcome.BOTH_ABSENT if pairing.o in absent else Outcome.X_ABSENT
    return Outcome.O_ABSENT if absent else None


def _settled(tournament: Tournament, pairing: Pairing, outcome: Outcome) -> Tournament:
    """Whoever was absent is not paired again, or every round would have to wait for them."""
    settled = pairing._replace(outcome=outcome)
    for entrant in tournament.active:
        if entrant.number in settled.absent and entrant.user_id:
            tournament = tournament.with_status(entrant.user_id, Status.WITHDRAWN)
    return tournament.with_pairing(pairing, settled._replace(untold=bool(settled.absent)))
