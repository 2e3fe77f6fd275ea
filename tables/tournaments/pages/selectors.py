"""What the tournament pages show. No query count grows with the field, and nothing loads a table's state."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet, Sum

from casino.core.shown_terms import Terms
from tables.tournaments.books.offers import Offer
from tables.tournaments.directing import store
from tables.tournaments.models import Chop, Purchase, Tournament, TournamentEntry, TournamentTable
from tables.tournaments.services import chops, entering

STILL_IN = Q(status=TournamentEntry.Status.PLAYING, place=None)


def listing(player_id: int, *, over: bool = False, q: str = "") -> QuerySet[Tournament]:
    """Each has `entered`, whether this player is in it. Those under way come first, then sit-and-gos."""
    own = TournamentEntry.objects.filter(
        tournament=OuterRef("pk"), player_id=player_id, status__in=TournamentEntry.LIVE
    )
    found = Tournament.objects.filter(name__icontains=q).annotate(entered=Exists(own))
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


@dataclass
class ChopShare:
    entry: TournamentEntry
    stack: int
    prize: int
    accepted: bool

    @property
    def terms(self) -> Terms:
        return chops.terms(self.prize)


class Participation:
    """One player's entries in a tournament, and what they can do. Each `why_not` is empty if the action is allowed."""

    def __init__(self, tournament: Tournament, player_id: int) -> None:
        self.tournament = tournament
        own = tournament.entries.filter(player_id=player_id).exclude(status=TournamentEntry.Status.WITHDRAWN)
        self.entries = list(own.select_related("sitting", "payout").order_by("pk"))
        self.entry = self.entries[-1] if self.entries else None

    @property
    def state(self) -> str:
        """Empty, waiting, playing or out."""
        if not self.entry:
            return ""
        return TournamentEntry.Status.OUT if self.entry.place or self.entry.removed else self.entry.status

    @property
    def stack(self) -> int:
        return self.entry.sitting.stack if self.entry and self.entry.sitting else 0

    @property
    def rank(self) -> int:
        return self.rank_of(self.stack)

    def rank_of(self, stack: int) -> int:
        return len(self._stacks) - bisect_right(self._stacks, stack) + 1

    @cached_property
    def _stacks(self) -> list[int]:
        return sorted(self.tournament.entries.filter(STILL_IN).values_list("sitting__stack", flat=True))

    @property
    def offers(self) -> dict[str, Offer]:
        """By kind, whether or not they can be had now."""
        return {kind: Offer.of(self.tournament, kind) for kind in Purchase.Kind}

    @property
    def why_not_register(self) -> str:
        return entering.why_not_register(self.tournament, self.entries)

    @property
    def why_not_rebuy(self) -> str:
        return self._not_playing or entering.why_not_rebuy(self.tournament, self.entries[-1], self.stack)

    @property
    def why_not_add_on(self) -> str:
        return self._not_playing or entering.why_not_add_on(self.tournament, self.entries[-1], self.stack)

    @cached_property
    def why_not_propose(self) -> str:
        return self._not_playing or chops.why_not_propose(self.tournament, self.entries[-1])

    @property
    def _not_playing(self) -> str:
        return "" if self.state == TournamentEntry.Status.PLAYING else "You are not playing in this tournament."

    @cached_property
    def chop(self) -> Chop | None:
        return Chop.open_in(self.tournament) if self.tournament.status in Tournament.UNDER_WAY else None

    @cached_property
    def shares(self) -> list[ChopShare]:
        """The open deal's figures, once the table has stopped."""
        rows, accepted = (self.chop.shares, self.chop.accepted) if self.chop else ([], [])
        entries = TournamentEntry.objects.select_related("player").in_bulk([pk for pk, _, _ in rows])
        return [ChopShare(entries[pk], stack, prize, pk in accepted) for pk, stack, prize in rows]

    @property
    def own_share(self) -> ChopShare | None:
        return next((share for share in self.shares if share.entry == self.entry), None)
