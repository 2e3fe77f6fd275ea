"""Players and the cashier. Every write goes through the cashier's own services, limits and approvals."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from casino.cashier import selectors
from casino.cashier.models import Approval, Receipt
from casino.cashier.services import adjustments, sales
from casino.core.errors import Refused
from casino.ledger.selectors import with_wallets
from casino.membership.services import create_player
from casino.players.mentions import numbered
from casino.players.models import Player
from gameplay.practice.services import BOTS as PRACTICE_BOTS
from tables.models import Table

from .. import idempotency, inputs, outputs
from ..access import key_of
from ..models import Scope
from . import filters
from .base import Endpoint, Records

RECORDS: dict[str, Any] = {"player": Player, "receipt": Receipt, "table": Table}  # what a request body may refer to
TYPED = ("reference", "reason")  # in the response to a write


def idempotency_key(*, required: bool) -> list[OpenApiParameter]:
    about = "Names this request, so that a repeat gets the first answer and has no effect. Use a new UUID."
    shape = {"type": "string", "pattern": idempotency.PATTERN}
    return [OpenApiParameter(idempotency.HEADER, shape, "header", required, about)]


class Players(Records):
    """Everyone with an account, and their wallet's balance. A closed account keeps its id and loses its details."""

    tag, write_scope = "Players", Scope.PLAYERS
    queryset = with_wallets(Player.objects.exclude(username__in=PRACTICE_BOTS))
    serializer_class, filterset_class = outputs.PlayerSerializer, filters.PlayerFilter

    @extend_schema(
        request=inputs.NewPlayer, responses={201: outputs.PlayerSerializer}, parameters=idempotency_key(required=False)
    )
    def create(self, request: Request) -> Response:
        """Creates a player, who chooses a password through a link from staff."""
        details = inputs.NewPlayer.read(inputs.body_of(self.django_request))

        def effect(key: str) -> Response:
            """Only the id is kept for a repeat, since the account may be closed."""
            return Response(create_player(**details, actor=key_of(request).actor).pk, 201)

        is_named = idempotency.HEADER in request.headers
        response = idempotency.run_once(request, details, effect) if is_named else effect("")
        response.data = self.show([self.get_queryset().get(pk=response.data)])[0]
        return response


class Receipts(Records):
    """One for each of the cashier's entries, numbered without gaps."""

    tag, lookup_field = "Cashier", "number"
    queryset = Receipt.objects.select_related("entry", "reference_remark", "reason_remark")
    serializer_class, filterset_class = outputs.ReceiptSerializer, filters.ReceiptFilter


class Approvals(Records):
    """Requests that needed a second person. Nothing moves until they agree, and what it would take is held."""

    tag = "Cashier"
    queryset = Approval.objects.all()
    serializer_class, filterset_class = outputs.ApprovalSerializer, filters.ApprovalFilter

    def get_object(self) -> Approval:
        """Unfiltered, since the list leaves out those about a drawer by default."""
        return get_object_or_404(Approval, pk=self.kwargs["pk"])


class Shifts(Records):
    """Cashiers' shifts. Counts are blind, so a drawer's figures are null until its shift has closed."""

    tag = "Cashier"
    queryset = selectors.shifts().prefetch_related("fills")
    serializer_class, filterset_class = outputs.ShiftSerializer, filters.ShiftFilter


@extend_schema_view(
    create=extend_schema(parameters=idempotency_key(required=True), responses={201: outputs.ReceiptSerializer})
)
class CashierWrite(Endpoint):
    tag, write_scope = "Cashier", Scope.CASHIER
    serializer_class: type[inputs.Input]
    service: Callable[..., Receipt | Approval]

    def create(self, request: Request) -> Response:
        payload = self.serializer_class.read(inputs.body_of(self.django_request))

        def effect(key: str) -> Response:
            """Typed text is not kept for a repeat, since closing the account blanks it."""
            arguments = {name: _record(name, value) if name in RECORDS else value for name, value in payload.items()}
            outcome = type(self).service(**arguments, key=key, actor=key_of(request).actor)
            waits = isinstance(outcome, Approval)
            shape, status = (outputs.ApprovalSerializer, 202) if waits else (outputs.ReceiptSerializer, 201)
            data = shape(outcome, context=self.get_serializer_context()).data
            return Response({name: "" if name in TYPED else value for name, value in data.items()}, status)

        response = idempotency.run_once(request, payload, effect)
        data, waits = response.data, response.status_code == 202
        record = Approval.objects.get(pk=data["id"]) if waits else Receipts.queryset.get(pk=data["number"])
        data.update({name: numbered(getattr(record, name)) for name in TYPED if name in data})
        return response


@extend_schema_view(create=extend_schema(responses={201: outputs.ReceiptSerializer, 202: outputs.ApprovalSerializer}))
class Correction(CashierWrite):
    write_scope = Scope.ADJUST


class Deposits(CashierWrite):
    """Sells chips to a player, for money that has reached the room. The player's own limits cap it."""

    serializer_class, service = inputs.Exchange, sales.sell_chips


class Withdrawals(CashierWrite):
    """Takes chips from a player's wallet, for money that the room pays them."""

    serializer_class, service = inputs.Withdrawal, partial(sales.redeem_chips, pay_marker=False)


class Promotions(Correction):
    """Gives a player chips. Above the room's threshold the answer is 202, and it waits for approval."""

    serializer_class, service = inputs.Promotion, adjustments.promote


class Adjustments(Correction):
    """Corrects a wallet. Above the room's threshold the answer is 202, and it waits for approval.

    It adds chips to a player who may not play only if it names what it corrects, and then any amount waits.
    """

    serializer_class, service = inputs.Adjustment, adjustments.adjust


class Reversals(Correction):
    """Undoes a receipt with a new entry. Above the room's threshold the answer is 202, and it waits for approval.

    A drawer's over or short waits whatever its amount.
    """

    serializer_class, service = inputs.Reversal, adjustments.reverse


def _record(name: str, pk: int) -> Any:
    if not (record := RECORDS[name].objects.filter(pk=pk).first()):
        raise Refused(f"There is no {name} {pk}.")
    return record
