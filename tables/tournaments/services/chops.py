"""Deals at the final table. Play stops after the hand in progress, and then everyone must accept the figures."""

from casino.core.errors import Refused
from casino.core.shown_terms import Terms, require_unchanged
from tables.tournaments.models import Deal, Entry, Tournament
from tables.tournaments.models.locks import lock_for_change

from .entering import playing


def propose(*, tournament_id: int, player_id: int, method: str) -> Deal:
    if method not in Deal.ON_OFFER:
        raise Refused("A deal is by ICM, by chips or equal.")
    with lock_for_change(tournament_id) as tournament:
        entry = playing(tournament, player_id)
        if (deal := Deal.open_in(tournament)) and (deal.proposer_id, deal.method) == (entry.pk, method):
            return deal
        if reason := why_not_propose(tournament, entry):
            raise Refused(reason)
        return Deal.objects.create(tournament=tournament, proposer=entry, level=tournament.level, method=method)


def accept(*, tournament_id: int, player_id: int, deal_id: int, shown: Terms | None = None) -> None:
    """Consents to that deal's figures, and to no other's."""
    with lock_for_change(tournament_id) as tournament:
        if tournament.deals.filter(pk=deal_id, status=Deal.Status.AGREED).exists():
            return
        entry, deal = playing(tournament, player_id), Deal.open_in(tournament)
        if not deal or deal.pk != deal_id:
            raise Refused("That deal is no longer on offer.")
        if not deal.shares:
            raise Refused("The deal's figures come when this hand is over.")
        prize = next(prize for entry_id, _, prize in deal.shares if entry_id == entry.pk)
        require_unchanged(shown, terms(prize), f"Your share is now {prize:,}.")
        deal.accepted = sorted({*deal.accepted, entry.pk})
        deal.save()


def decline(*, tournament_id: int, player_id: int, deal_id: int) -> None:
    with lock_for_change(tournament_id) as tournament:
        playing(tournament, player_id)
        tournament.deals.filter(pk=deal_id, status=Deal.Status.OPEN).update(status=Deal.Status.DECLINED)


def terms(prize: int) -> Terms:
    return {"prize": prize}


def why_not_propose(tournament: Tournament, entry: Entry) -> str:
    if tournament.registration_open:
        return "There can be no deal until registration has closed."
    if not tournament.final_prizes:
        return "This tournament has no prizes to divide."
    if not 2 <= tournament.remaining <= tournament.seats:
        return "A deal can be made only at the final table."
    if Deal.open_in(tournament):
        return "A deal is already on offer."
    if tournament.deals.filter(proposer=entry, level=tournament.level).exists():
        return "You can propose one deal in each level."
    return ""
