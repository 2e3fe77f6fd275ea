"""The filters that write for a page's reader. Every template has them, with no `load`. None is written as nothing."""

from datetime import date, datetime, time
from decimal import Decimal
from typing import Protocol

from django import template
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from .. import formats

register = template.Library()


class Priced(Protocol):
    """The room."""

    currency: str

    def worth(self, chips: int) -> str: ...


@register.filter
def when(value: date | time | None, style: str = "") -> str:
    return formats.when(value, style) if isinstance(value, date | time) else ""


@register.filter
def time_element(value: datetime | None) -> str:
    if not value:
        return ""
    at = timezone.localtime(value)
    return format_html('<time title="{}" datetime="{}">{}</time>', at.tzname(), at.isoformat(), formats.when(at))


@register.filter
def number(value: float | Decimal | str | None) -> str:
    """Text, such as a word that stands in for a figure, is left as it is."""
    return (value or "") if value is None or isinstance(value, str) else formats.number(value)


@register.filter
def signed(value: int | Decimal) -> str:
    return formats.signed(value)


@register.filter
def size(value: int | Decimal) -> str:
    return formats.number(-value if value < 0 else value)


@register.filter
def unsigned(amount: Decimal) -> Decimal:
    return abs(amount)


@register.filter
def money(amount: Decimal | None, room: Priced) -> str:
    return "" if amount is None else formats.money(amount, room.currency)


@register.filter
def signed_money(amount: Decimal | None, room: Priced) -> str:
    return "" if amount is None else formats.money(amount, room.currency, signed=True)


@register.filter
def worth(chips: int, room: Priced) -> str:
    """The money value of so many chips, without a sign."""
    return room.worth(abs(chips))


@register.simple_tag
def page_formats(room: Priced | None) -> str:
    """The attributes from which casino/formats.js writes as the page does. A page of error may have no room."""
    own = formats.active()
    data = {"locale": own.locale, "group": own.group, "decimal": own.decimal, "lakhs": "yes" * own.lakhs}
    data["money"] = own.money_layout(room.currency) if room else ""
    return format_html_join(" ", 'data-{}="{}"', (each for each in data.items() if each[1]))
