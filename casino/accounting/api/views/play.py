"""Tables, hands, the schedule and tournaments."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404

from gameplay.models import PlayedHand
from tables.models import Table
from tables.schedule.models import START, ScheduledGame
from tables.tournaments.models import Payout, Season, SeasonPayment, Tournament, TournamentEntry

from .. import outputs, selectors
from . import filters
from .base import Listing, Records


class Tables(Records):
    """Tables, with their stakes and rake."""

    tag = "Tables"
    queryset = Table.objects.exclude(kind=Table.Kind.PRACTICE).defer("state", "notice", "news")
    serializer_class, filterset_class = outputs.TableSerializer, filters.TableFilter


class Hands(Listing):
    """The results of finished hands at cash tables: antes, rake and what each player won or lost. Never a card."""

    tag, key = "Tables", "id"
    queryset = PlayedHand.objects.filter(table__kind=Table.Kind.CASH).values_list(
        "id", "table_id", "number", "ended_at", "pot", "rake", named=True
    )
    serializer_class = outputs.HandSerializer

    def show(self, rows: Sequence[Any]) -> Any:
        return selectors.hand_results(rows, self.room)


class TableHands(Hands, Records):
    """The results of one cash table's finished hands, by number."""

    key = lookup_field = "number"

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(table=get_object_or_404(Table.objects.only("pk"), pk=self.kwargs["id"]))


class Schedule(Records):
    """Each date of the cash games and tournaments on the planner."""

    tag = "Tables"
    queryset = (
        ScheduledGame.objects.annotate(start=START)
        .select_related("series", "tournament")
        .prefetch_related(Prefetch("tables", Table.objects.only("pk")))
    )
    serializer_class, filterset_class = outputs.ScheduledGameSerializer, filters.ScheduleFilter


class Tournaments(Records):
    """Tournaments, with their prices and prize pools."""

    tag = "Tournaments"
    queryset = Tournament.objects.defer("rows", "notice", "shares")
    serializer_class, filterset_class = outputs.TournamentSerializer, filters.TournamentFilter


class Entrants(Listing):
    """A tournament's entrants, with their places and prizes. A re-entry is another entrant."""

    tag = "Tournaments"
    queryset = TournamentEntry.objects.none()
    serializer_class = outputs.EntrantSerializer

    def get_queryset(self) -> QuerySet[TournamentEntry]:
        return get_object_or_404(Tournament, pk=self.kwargs["id"]).entries.all()


class Payouts(Records):
    """Prizes, refunds and bounties. `fee` is given back besides `amount`. `bounty_of` is an entrant's id."""

    tag = "Tournaments"
    queryset = Payout.objects.select_related("entry")
    serializer_class, filterset_class = outputs.PayoutSerializer, filters.PayoutFilter


class Seasons(Records):
    """Seasons. A season's fund is the account `season_fund:ID`, and its events name it in `season`."""

    tag = "Tournaments"
    queryset = Season.objects.all()
    serializer_class = outputs.SeasonSerializer


class SeasonPayments(Listing):
    """What a season's fund paid to each player: by rank, or as a refund if it was canceled."""

    tag = "Tournaments"
    queryset = SeasonPayment.objects.none()
    serializer_class = outputs.SeasonPaymentSerializer

    def get_queryset(self) -> QuerySet[SeasonPayment]:
        return get_object_or_404(Season, pk=self.kwargs["id"]).payments.all()
