"""Each list's filters. There are only those that stay quick in a large room."""

from datetime import datetime
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.accounting.api import selectors
from casino.accounting.api.inputs import Day, Moment, OneOf, QueryNumber, Text
from casino.cashier.models import Approval, Receipt, Shift
from casino.core.errors import Refused
from casino.ledger.models import Account, Entry, Line
from casino.players.models import Player
from tables.models import Table
from tables.tournaments.models import Tournament


def strict(field: "serializers.Field[Any, Any, Any, Any]", **options: Any) -> Any:
    """A filter that parses its value with `field`. django-filter's own fields guess at dates and fractions."""

    class Strict(forms.Field):
        def to_python(self, value: Any) -> Any:
            try:
                return None if value is None else field.run_validation(value)
            except serializers.ValidationError as error:
                message = " ".join(map(str, error.detail))  # as a parameter, or a % in it would be read as a format
                raise forms.ValidationError("%(message)s", params={"message": message}) from None

    filter_class = type("Filter", (django_filters.Filter,), {"field_class": Strict})
    return extend_schema_field(field)(filter_class)(**options)


def one_of(choices: Any) -> Any:
    return strict(OneOf(choices.values))


def text(about: str, **options: Any) -> Any:
    return strict(Text(max_length=120, help_text=about), **options)


class Filters(FilterSet):  # type: ignore[misc]
    pass


class PlayerFilter(Filters):
    username = text("In any case.", lookup_expr="iexact")
    status = one_of(Player.Status)


class AccountFilter(Filters):
    kind = one_of(Account.Kind)
    player = strict(QueryNumber())
    code = text("Such as `cage` or `wallet:12`.")


class EntryFilter(Filters):
    day = strict(Day(help_text="A gaming day."), method=lambda positions, _, day: selectors.of_day(positions, day))
    key = text("As a receipt, hand or payout gives it in `entry_key`.", field_name="entry__key")


class StatementFilter(Filters):
    since = strict(Moment(help_text="Posted after this."), method="between")
    until = strict(Moment(help_text="Posted at or before this."), method="between")

    def between(self, lines: QuerySet[Line], name: str, at: datetime) -> QuerySet[Line]:
        line_id = selectors.last_line(self.queryset, at)
        return lines.filter(pk__gt=line_id) if name == "since" else lines.filter(pk__lte=line_id)


class ReceiptFilter(Filters):
    kind = one_of(Entry.Kind)
    player = strict(QueryNumber())
    shift = strict(QueryNumber(help_text="A closed shift."), method="of_shift")

    def of_shift(self, receipts: QuerySet[Receipt], name: str, shift_id: int) -> QuerySet[Receipt]:
        if Shift.objects.filter(pk=shift_id, closed_at=None).exists():
            raise Refused("A shift's takings are hidden until its drawer has been counted.")
        return receipts.filter(shift=shift_id)


class ApprovalFilter(Filters):
    status = one_of(Approval.Status)
    about = strict(OneOf(["player", "drawer"], help_text="By default, `player`."), method="of_subject")

    def __init__(self, data: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__({"about": "player"} | dict(data.items()), *args, **kwargs)

    def of_subject(self, approvals: QuerySet[Approval], name: str, about: str) -> QuerySet[Approval]:
        return approvals.filter(shift__isnull=about == "player")


class ShiftFilter(Filters):
    status = one_of(Shift.Status)
    cashier = strict(QueryNumber())


class TableFilter(Filters):
    kind = one_of(Table.Kind)
    status = one_of(Table.Status)


class ScheduleFilter(Filters):
    since = strict(Moment(help_text="Starting after this."), field_name="start", lookup_expr="gt")
    until = strict(Moment(help_text="Starting at or before this."), field_name="start", lookup_expr="lte")


class TournamentFilter(Filters):
    status = one_of(Tournament.Status)


class PayoutFilter(Filters):
    tournament = strict(QueryNumber(), field_name="entry__tournament")
    player = strict(QueryNumber(), field_name="entry__player")
