"""Markers and settlements."""

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from casino.cashier import credit, selectors
from casino.cashier.services import adjustments
from casino.cashier.settling.models import Due, Position, Settlement
from casino.cashier.settling.selectors import dues_of
from casino.ledger.models import Account
from casino.players.models import Player

from .. import inputs, outputs
from .base import Listing, Records
from .cage import CashierWrite, Correction

TAG = "Credit"


class Markers(Records):
    """What each player who has had credit owes now, by the player's id."""

    tag, serializer_class = TAG, outputs.MarkerSerializer
    queryset = selectors.with_credit(
        Player.objects.filter(accounts__kind=Account.Kind.MARKER).annotate(account=F("accounts__pk"))
    )


class MarkerPayments(CashierWrite):
    """Takes chips off a player's marker, for money that has reached the room."""

    tag, serializer_class, service = TAG, inputs.Exchange, credit.collect


class WriteOffs(Correction):
    """Writes chips off a player's marker. Above the room's threshold the answer is 202, and it waits for approval."""

    tag, serializer_class, service = TAG, inputs.Promotion, adjustments.write_off


class Settlements(Records):
    """Each time that the room has settled up."""

    tag, serializer_class = TAG, outputs.SettlementSerializer
    owed = Position.objects.filter(settlement=OuterRef("pk")).values("settlement").annotate(total=Sum("chips"))
    queryset = Settlement.objects.annotate(
        room_share=-Coalesce(Subquery(owed.values("total")), 0),
        is_latest=~Exists(Settlement.objects.filter(pk__gt=OuterRef("pk"))),
    )


class SettlementPositions(Listing):
    """Each player at the cut-off. Chips on tables, in tournaments or held are no part of `amount`."""

    tag, serializer_class = TAG, outputs.PositionSerializer
    queryset = Position.objects.none()

    def get_queryset(self) -> QuerySet[Position]:
        return get_object_or_404(Settlement, pk=self.kwargs["id"]).positions.all()


class SettlementPayments(Listing):
    """Who is to pay whom, and how much has been paid. A null payer or payee is the room."""

    tag, serializer_class = TAG, outputs.SettlementPaymentSerializer
    queryset = Due.objects.none()

    def get_queryset(self) -> QuerySet[Due]:
        return dues_of(get_object_or_404(Settlement, pk=self.kwargs["id"])).prefetch_related("payments")
