"""Knockouts, and the bounty that each entry leaves when it is placed. The tournament is locked."""

from collections.abc import Sequence

from gameplay.engine import even_shares
from tables.tournaments.models import Knockout, Payout, Tournament
from tables.tournaments.rules.field import Entrant

from .payments import add_payouts, bounty_payout


def settle(tournament: Tournament, placed: Sequence[Entrant]) -> None:
    """Whoever has chips left keeps their own."""
    winners = {pk for entrant in placed for pk in entrant.busted_by}
    seated = tournament.entries.filter(player__in=winners, sitting__isnull=False)
    entry_of = dict(seated.order_by("pk").values_list("player", "pk"))  # the latest of each
    knockouts: list[Knockout] = []
    payouts: list[Payout] = []
    for entrant in placed:
        takers = [entry_of[pk] for pk in entrant.busted_by]
        knockouts += [Knockout(entry_id=entrant.entry_id, by_id=pk, hand_number=entrant.busted_in) for pk in takers]
        shares = even_shares(tournament.bounty, len(takers) or 1)
        payouts += map(bounty_payout, [entrant.entry_id] * len(shares), takers or [entrant.entry_id], shares)
    Knockout.objects.bulk_create(knockouts)
    add_payouts(payouts)
