"""What the tournament pages show. No query count grows with the field, and nothing loads a table's state."""

from typing import Any

from django.db.models import BigIntegerField, Count, F, Max, Min, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from tables.guests import GuestOf, seen_by
from tables.models import Table
from tables.tournaments.directing import store
from tables.tournaments.models import Knockout, Payout, Purchase, Tournament, TournamentEntry, TournamentTable

MOST_SUGGESTED = 300


def listing(*, over: bool = False, q: str = "", guest_of: GuestOf = ()) -> QuerySet[Tournament]:
    """Those under way come first, then sit-and-gos."""
    found = Tournament.objects.filter(seen_by(guest_of), name__icontains=q)
    if over:
        return found.filter(status__in=Tournament.OVER).exclude(started_at=None).order_by("-ended_at", "-pk")
    order = [F("started_at").desc(nulls_last=True), F("starts_at").asc(nulls_first=True)]
    return found.exclude(status__in=Tournament.OVER).order_by(*order, "pk")


def standings(tournament: Tournament, *, q: str = "") -> QuerySet[TournamentEntry]:
    """Those still in by their stacks, and then those who are out by their places."""
    entries = tournament.entries.exclude(status=TournamentEntry.Status.WITHDRAWN).filter(player__username__icontains=q)
    order = [F("place").asc(nulls_first=True), F("sitting__stack").desc(nulls_last=True)]
    if tournament.bounty:
        entries = entries.annotate(bounties=_bounties_won())
    return entries.select_related("player", "sitting").order_by(*order, "pk")


def tables(tournament: Tournament) -> QuerySet[TournamentTable]:
    """Each has `players`, and its `largest` and `smallest` stacks."""
    seated = Q(table__sittings__ended_at=None)
    return (
        tournament.tables.filter(table__status__in=store.IN_PLAY)
        .annotate(players=Count("table__sittings", filter=seated))
        .annotate(largest=Max("table__sittings__stack", filter=seated))
        .annotate(smallest=Min("table__sittings__stack", filter=seated))
        .order_by("number")
    )


def knockouts_in(table: Table, hand_number: int) -> QuerySet[Knockout]:
    """Each has its share of any `bounty`."""
    if table.kind != Table.Kind.TOURNAMENT:
        return Knockout.objects.none()
    share = Payout.objects.filter(bounty_of=OuterRef("entry"), entry=OuterRef("by")).values("amount")
    found = Knockout.objects.filter(entry__sitting__table=table, hand_number=hand_number)
    return found.annotate(bounty=Subquery(share)).select_related("entry__player", "by__player").order_by("pk")


def entrant_names(tournament: Tournament) -> list[str]:
    entries = tournament.entries.filter(TournamentEntry.CONTENDING)
    return list(entries.order_by("player__username").values_list("player__username", flat=True))


def names_to_register(tournament: Tournament) -> list[str]:
    """Suggestions for a club. A larger room types the whole name."""
    if tournament.status != Tournament.Status.REGISTERING:
        return []
    others = tournament.invited().exclude(pk__in=tournament.players_in())
    return list(others.order_by("pk").values_list("username", flat=True)[:MOST_SUGGESTED])


def history(player_id: int) -> QuerySet[TournamentEntry]:
    """Each has `spent`, with fees, rebuys and the add-on, and what it `won`: its prize, bounties and refunds."""
    entries = TournamentEntry.objects.filter(player_id=player_id).exclude(status=TournamentEntry.Status.WITHDRAWN)
    spent = _sum_for_entry(Purchase.objects.all(), F("price") + F("fee") + F("bounty"))
    won = _sum_for_entry(Payout.objects.all(), F("amount") + F("fee"))
    return entries.select_related("tournament").annotate(spent=spent, won=won).order_by("-pk")


def _bounties_won() -> Coalesce:
    return _sum_for_entry(Payout.objects.filter(kind=Payout.Kind.BOUNTY).exclude(bounty_of=F("entry")), F("amount"))


def _sum_for_entry(rows: QuerySet[Any], chips: Combinable) -> Coalesce:
    """A subquery, since a join would add up every entry's rows to show a few."""
    own = rows.filter(entry=OuterRef("pk")).values("entry").annotate(total=Sum(chips, output_field=BigIntegerField()))
    return Coalesce(Subquery(own.values("total")), 0)
