"""Accounts' past balances, each read from the running balance on one line."""

from datetime import datetime

from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.accounting.models import Subtotal
from casino.ledger import journal
from casino.ledger.models import Account, JournalPosition, Line


def as_of(accounts: QuerySet[Account], moment: datetime) -> QuerySet[Account]:
    """Gives each a `balance_then`: after the last of its entries that was posted at or before this moment."""
    return accounts.annotate(balance_then=_latest(posted_by(moment)))


def posted_by(moment: datetime) -> QuerySet[Line]:
    lines = Line.objects.filter(entry__posted_at__lte=moment)
    return lines if (bound := _last_line_by(moment)) is None else lines.filter(pk__lte=bound)


def at(subtotal: Subtotal) -> Coalesce:
    """An account's balance after this entry of the journal, for a query of accounts."""
    return _latest(Line.objects.filter(pk__lte=subtotal.last_line, entry__position__number__lte=subtotal.number))


def _latest(lines: QuerySet[Line]) -> Coalesce:
    return Coalesce(Subquery(lines.filter(account=OuterRef("pk")).order_by("-pk").values("balance")[:1]), 0)


def _last_line_by(moment: datetime) -> int | None:
    """An upper bound for the ids of lines posted by then, or None if some of those are in no subtotal yet."""
    if journal.unnumbered().filter(posted_at__lte=moment)[:1].values_list("pk"):
        return None
    last_page = Subtotal.objects.aggregate(number=Max("number", default=0))["number"]
    since = JournalPosition.objects.filter(number__gt=last_page).values_list("entry__posted_at", flat=True)
    if any(posted <= moment for posted in since):
        return None
    pages = Subtotal.objects.filter(earliest__lte=moment).order_by("number")
    return pages.values_list("last_line", flat=True).last() or 0
