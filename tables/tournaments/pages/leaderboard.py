"""Players ranked by their finishes."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, F, FloatField, OuterRef, Q, QuerySet, Sum, Window
from django.db.models.functions import Cast, Floor, Rank, Sqrt

from tables.tournaments.models import TournamentEntry
from tables.tournaments.rules.standings import field_points


class Leaderboard:
    """A finish scores its `field_points`. Only a player's last entry in a tournament scores."""

    def __init__(self, since: datetime | None = None, before: datetime | None = None) -> None:
        self.finishes = TournamentEntry.objects.filter(TournamentEntry.PUBLIC_FINISH)
        if since:
            self.finishes = self.finishes.filter(tournament__ended_at__gte=since)
        if before:
            self.finishes = self.finishes.filter(tournament__ended_at__lt=before)

    def in_full(self, ranked: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """For one page of `ranking`."""
        ranks = {row["player"]: {"points": round(row["points"]), "rank": row["rank"]} for row in ranked}
        theirs = self.finishes.filter(player__in=ranks)
        records = theirs.values("player", name=F("player__username"), bot=F("player__is_bot")).annotate(
            played=Count("tournament", distinct=True),
            wins=Count("pk", filter=Q(place=1)),
            cashes=Count("pk", filter=Q(prize__gt=0)),
            won=Sum("prize", default=0),
        )
        by_player = {record["player"]: dict(record) for record in records}
        return [by_player[player] | rank for player, rank in ranks.items()]

    def ranking(self) -> QuerySet[Any, Any]:
        own = TournamentEntry.objects.filter(tournament=OuterRef("tournament"), player=OuterRef("player"))
        is_last = Q(tournament__re_entries=0) | ~Exists(own.filter(pk__gt=OuterRef("pk"), place__isnull=False))
        # All in floats, which add and sort far more quickly than the decimals that Round and Sum would give.
        points = field_points(F("place"), Cast("tournament__entry_count", FloatField()), Sqrt, Floor)
        sums = (
            self.finishes.filter(is_last)
            .values("player")
            .annotate(
                points=Sum(points, filter=Q(removed=False), default=0.0),
                won=Sum(Cast("prize", FloatField()), default=0.0),
            )
        )
        return sums.annotate(rank=Window(Rank(), order_by=["-points", "-won"])).order_by("-points", "-won", "player")
