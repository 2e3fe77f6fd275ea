"""Each list's filters. There are only those that stay quick in a large room."""

from datetime import datetime
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.cashier import models as cage
from casino.core.errors import Refused
from casino.ledger import models as books
from casino.players.models import Player
from tables.models import Table
from tables.tournaments.models import Tournament

from . import selectors
from .inputs import Day, Digits, Moment, OneOf, Text


def by(field: "serializers.Field[Any, Any, Any, Any]", **options: Any) -> Any:
    """A filter that reads its value as strictly as `field` does. The library's own guess at dates and fractions."""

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
    return by(OneOf(choices.values))


def word(about: str, **options: Any) -> Any:
    return by(Text(max_length=120, help_text=about), **options)


class Filters(FilterSet):  # type: ignore[misc]
    pass


class Players(Filters):
    username = word("In any case.", lookup_expr="iexact")
    status = one_of(Player.Status)


class Accounts(Filters):
    kind = one_of(books.Account.Kind)
    player = by(Digits())
    code = word("Such as `cage` or `wallet:12`.")


class Entries(Filters):
    day = by(Day(help_text="A gaming day."), method=lambda positions, _, day: selectors.of_day(positions, day))
    key = word("As a receipt, hand or payout gives it in `entry_key`.", field_name="entry__key")


class Statement(Filters):
    since = by(Moment(help_text="Posted after this."), method="between")
    until = by(Moment(help_text="Posted at or before this."), method="between")

    def between(self, lines: QuerySet[books.Line], name: str, at: datetime) -> QuerySet[books.Line]:
        line_id = selectors.last_line(self.queryset, at)
        return lines.filter(pk__gt=line_id) if name == "since" else lines.filter(pk__lte=line_id)


class Receipts(Filters):
    kind = one_of(books.Entry.Kind)
    player = by(Digits())
    shift = by(Digits(help_text="A closed shift."), method="of_shift")

    def of_shift(self, receipts: QuerySet[cage.Receipt], name: str, shift_id: int) -> QuerySet[cage.Receipt]:
        if cage.Shift.objects.filter(pk=shift_id, closed_at=None).exists():
            raise Refused("A shift's takings are hidden until its drawer has been counted.")
        return receipts.filter(shift=shift_id)


class Approvals(Filters):
    status = one_of(cage.Approval.Status)
    about = by(OneOf(["player", "drawer"], help_text="By default, `player`."), method="that_concern")

    def __init__(self, data: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__({"about": "player"} | dict(data.items()), *args, **kwargs)

    def that_concern(self, approvals: QuerySet[cage.Approval], name: str, about: str) -> QuerySet[cage.Approval]:
        return approvals.filter(player__isnull=about == "drawer")


class Shifts(Filters):
    status = one_of(cage.Shift.Status)
    cashier = by(Digits())


class Tables(Filters):
    kind = one_of(Table.Kind)
    status = one_of(Table.Status)


class Schedule(Filters):
    since = by(Moment(help_text="Starting after this."), field_name="starts_at", lookup_expr="gt")
    until = by(Moment(help_text="Starting at or before this."), field_name="starts_at", lookup_expr="lte")


class Tournaments(Filters):
    status = one_of(Tournament.Status)


class Payouts(Filters):
    tournament = by(Digits(), field_name="entry__tournament")
    player = by(Digits(), field_name="entry__player")
