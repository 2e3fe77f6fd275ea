"""The ledger: its entries, accounts and days."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from casino.cashier.selectors import with_cash_outs
from casino.core.http.api_problems import Problem
from casino.ledger import journal
from casino.ledger.models import Account, ClosedDay, JournalPosition, Line
from casino.ledger.selectors import statement
from casino.players.models import Player

from ... import cents
from ...rollup import balances
from .. import outputs, selectors
from ..inputs import Input, Moment
from ..paging import DayPageQuery, DayPagination, FeedPagination, FeedQuery, LongPageQuery, PageQuery
from . import filters
from .base import Endpoint, Listing, Records


class AsOfQuery(Input):
    at = Moment(required=False, help_text="Give the balance as of this moment, and not as of now.")


class AsOfPageQuery(PageQuery, AsOfQuery):
    pass


class RoomDetails(Endpoint):
    """The room's currency and gaming day, and how far its journal has come."""

    tag = "Books"

    @extend_schema(responses=outputs.RoomSerializer)
    def retrieve(self, request: Request) -> Response:
        facts = vars(self.room) | {"open_day": journal.open_day(), "last_number": journal.last_number()}
        return Response(outputs.RoomSerializer(facts, context=self.get_serializer_context()).data)


class InJournalOrder(Listing):
    tag, key = "Books", "number"
    queryset = JournalPosition.objects.values_list("number", named=True)
    serializer_class = outputs.EntrySerializer


class Journal(InJournalOrder):
    """The feed: every entry exactly once, in an order that never changes. Keep the cursor, and ask again with it."""

    pagination_class, queries = FeedPagination, {"list": FeedQuery}

    def list(self, request: Request, **path: Any) -> Response:
        number, _, fingerprint = self.query["after"].partition("-")
        after, last = int(number), journal.last_number()
        if after > last or (fingerprint and fingerprint != selectors.fingerprint(after)):
            detail = f"This journal does not have your entry {after}. Is this another room, or a restored backup?"
            raise Problem("stale-cursor", detail)
        end = min(after + self.query["limit"], last)
        results = selectors.journal(after + 1, end, self.room)
        return Response({"results": results, "cursor": f"{end}-{selectors.fingerprint(end)}", "has_more": end < last})


class Entries(InJournalOrder, Records):
    """Entries with their lines, by their number in the journal."""

    filterset_class = filters.EntryFilter
    lookup_field, queries = "number", {"list": LongPageQuery}

    def show(self, rows: Sequence[Any]) -> Any:
        """Relies on every filter selecting a range of consecutive entry numbers."""
        return selectors.journal(rows[0].number, rows[-1].number, self.room) if rows else []


class Accounts(Records):
    """Accounts and their balances, now or as of any moment."""

    tag = "Books"
    queryset = Account.objects.none()
    serializer_class, filterset_class = outputs.AccountSerializer, filters.AccountFilter
    queries = {"list": AsOfPageQuery, "retrieve": AsOfQuery}

    def get_queryset(self) -> QuerySet[Account]:
        accounts, at = Account.objects.all(), self.query.get("at")
        return balances.as_of(accounts, at) if at else accounts.annotate(balance_then=F("balance"))

    def get_serializer_context(self) -> dict[str, Any]:
        drawers, at = cents.overs_and_shorts(), self.query.get("at")
        odd = cents.total(drawers.filter(at__lte=at) if at else drawers, self.room.chip_value)
        return super().get_serializer_context() | {"cents": odd}


class AccountStatement(Listing):
    """Every movement of an account, the oldest first, with its running balance."""

    tag = "Books"
    queryset = Line.objects.none()
    serializer_class, filterset_class = outputs.StatementLineSerializer, filters.StatementFilter

    def get_queryset(self) -> QuerySet[Line]:
        return with_cash_outs(get_object_or_404(Account, pk=self.kwargs["id"]).lines.select_related("entry__position"))


class PlayerStatement(AccountStatement):
    """Every movement of a player's wallet, the oldest first, with its running balance."""

    tag = "Players"

    def get_queryset(self) -> QuerySet[Line]:
        player = get_object_or_404(Player, pk=self.kwargs["id"])
        return with_cash_outs(statement(player.pk).select_related("entry__position", "account"))


class Days(Records):
    """Closed gaming days. None of them ever changes."""

    tag, pagination_class = "Books", DayPagination
    queryset = ClosedDay.objects.select_related("closing").defer("closing__chart_of_accounts")
    serializer_class = outputs.GamingDaySerializer
    queries = {"list": DayPageQuery}
    lookup_field, lookup_value_converter = "date", "day"
