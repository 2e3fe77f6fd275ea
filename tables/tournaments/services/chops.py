"""Chopping the prizes at the final table. Play stops after the current hand, and then everyone must accept."""

from casino.core import formats
from casino.core.errors import Refused
from casino.core.shown_terms import Terms, require_unchanged
from casino.live import news
from tables.tournaments.models import Chop, Tournament, TournamentEntry
from tables.tournaments.models.locks import lock_for_change

from .entering import playing


def propose(*, tournament_id: int, player_id: int, method: str) -> Chop:
    if method not in Chop.ON_OFFER:
        raise Refused("A deal is by ICM, by chips or equal.")
    with lock_for_change(tournament_id) as tournament:
        entry = playing(tournament, player_id)
        if (chop := Chop.open_in(tournament)) and (chop.proposer_id, chop.method) == (entry.pk, method):
            return chop.as_repeat()
        if reason := why_not_propose(tournament, entry):
            raise Refused(reason)
        return Chop.objects.create(tournament=tournament, proposer=entry, level=tournament.level, method=method)


def accept(*, tournament_id: int, player_id: int, chop_id: int, shown: Terms | None = None) -> bool:
    """Accepts that chop, if it is still open and the player's share is as shown."""
    with lock_for_change(tournament_id) as tournament:
        if tournament.chops.filter(pk=chop_id, status=Chop.Status.AGREED).exists():
            return False
        entry, chop = playing(tournament, player_id), Chop.open_in(tournament)
        if not chop or chop.pk != chop_id:
            raise Refused("That deal is no longer on offer.")
        if not chop.shares:
            raise Refused("The deal's figures come when this hand is over.")
        prize = next(prize for entry_id, _, prize in chop.shares if entry_id == entry.pk)
        require_unchanged(shown, terms(prize), f"Your share is now {formats.number(prize)}.")
        if entry.pk in chop.accepted:
            return False
        chop.accepted = sorted({*chop.accepted, entry.pk})
        chop.save()
        news.changed([each.player_id for each in tournament.entries.filter(TournamentEntry.CONTENDING)])
    return True


def decline(*, tournament_id: int, player_id: int, chop_id: int) -> bool:
    with lock_for_change(tournament_id) as tournament:
        playing(tournament, player_id)
        return bool(tournament.chops.filter(pk=chop_id, status=Chop.Status.OPEN).update(status=Chop.Status.DECLINED))


def terms(prize: int) -> Terms:
    return {"prize": prize}


def why_not_propose(tournament: Tournament, entry: TournamentEntry) -> str:
    if tournament.registration_open:
        return "There can be no deal until registration has closed."
    if not tournament.final_prizes:
        return "This tournament has no prizes to divide."
    if not 2 <= tournament.remaining <= tournament.seats:
        return "A deal can be made only at the final table."
    if Chop.open_in(tournament):
        return "A deal is already on offer."
    if tournament.chops.filter(proposer=entry, level=tournament.level).exists():
        return "You can propose one deal in each level."
    return ""
