"""Knockouts, and the bounty that each entry leaves when it is placed. The tournament is locked."""

from collections.abc import Sequence

from gameplay.engine import bounty_shares
from tables.tournaments.models import Knockout, Payout, Tournament, TournamentEntry
from tables.tournaments.rules.field import Entrant

from .payments import add_payouts, bounty_payout


def settle(tournament: Tournament, placed: Sequence[Entrant]) -> None:
    """Call it while they and those who beat them still count as playing. Whoever has chips left keeps their own."""
    winners = {pk for entrant in placed for pk in entrant.busted_by}
    playing = tournament.entries.filter(status=TournamentEntry.Status.PLAYING, player__in=winners)
    entry_of = dict(playing.values_list("player", "pk"))
    knockouts: list[Knockout] = []
    payouts: list[Payout] = []
    for entrant in placed:
        takers = [entry_of[pk] for pk in entrant.busted_by]
        knockouts += [Knockout(entry_id=entrant.entry_id, by_id=pk, hand_number=entrant.busted_in) for pk in takers]
        shares = bounty_shares(tournament.bounty, len(takers) or 1)
        payouts += map(bounty_payout, [entrant.entry_id] * len(shares), takers or [entrant.entry_id], shares)
    Knockout.objects.bulk_create(knockouts)
    add_payouts(payouts)
