"""What the tournament pages show. No query count grows with the field, and nothing loads a table's state."""

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum

from tables.tournaments.directing import store
from tables.tournaments.models import Tournament, TournamentEntry, TournamentTable


def listing(*, over: bool = False, q: str = "") -> QuerySet[Tournament]:
    """Those under way come first, then sit-and-gos."""
    found = Tournament.objects.filter(name__icontains=q)
    if over:
        return found.filter(status__in=Tournament.OVER).exclude(started_at=None).order_by("-ended_at", "-pk")
    order = [F("started_at").desc(nulls_last=True), F("starts_at").asc(nulls_first=True)]
    return found.exclude(status__in=Tournament.OVER).order_by(*order, "pk")


def standings(tournament: Tournament, *, q: str = "") -> QuerySet[TournamentEntry]:
    """Those still in by their stacks, and then those who are out by their places."""
    entries = tournament.entries.exclude(status=TournamentEntry.Status.WITHDRAWN).filter(player__username__icontains=q)
    order = [F("place").asc(nulls_first=True), F("sitting__stack").desc(nulls_last=True)]
    return entries.select_related("player", "sitting", "payout").order_by(*order, "pk")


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


def entrant_names(tournament: Tournament) -> list[str]:
    entries = tournament.entries.filter(TournamentEntry.CONTENDING)
    return list(entries.order_by("player__username").values_list("player__username", flat=True))


def history(player_id: int) -> QuerySet[TournamentEntry]:
    """Each has `spent`, with fees, rebuys and the add-on."""
    entries = TournamentEntry.objects.filter(player_id=player_id).exclude(status=TournamentEntry.Status.WITHDRAWN)
    spent = Sum(F("purchases__price") + F("purchases__fee"))
    return entries.select_related("tournament").annotate(spent=spent).order_by("-pk")
