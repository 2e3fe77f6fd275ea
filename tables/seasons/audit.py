"""Auditing each season's fund against its events, its final and its payments."""

from collections.abc import Iterator

from casino.ledger import accounts
from casino.ledger.models import Account, Line
from tables.tournaments.books.payments import fund_key
from tables.tournaments.models import Season

from . import fund, selectors


def problems() -> Iterator[str]:
    for season in Season.objects.order_by("pk"):
        yield from (f"Season {season.pk}: {problem}" for problem in _problems(season))


def _problems(season: Season) -> Iterator[str]:
    payments = list(season.payments.all())
    booked = [each for each in (*season.events.all(), *season.finals.all()) if each.final_prizes is not None]
    expected = {(fund_key(each), -each.fund_transfer) for each in booked} | {
        (each.key, -each.amount) for each in payments
    }
    lines = Line.objects.filter(account__code=accounts.code(Account.Kind.SEASON_FUND, season.pk))
    posted = set(lines.exclude(entry__key=fund.unclaimed_key(season)).values_list("entry", "amount"))
    received = Line.objects.filter(entry__in=lines.values("entry"), account__kind=Account.Kind.WALLET)
    paid = {(each.key, each.player_id) for each in payments} ^ set(received.values_list("entry", "account__player"))
    for disputed in sorted({key for key, figure in (expected ^ posted) | paid if figure}):
        yield f"the books and its records disagree about {disputed}."
    final = selectors.final_of(season)
    is_spent = season.status in (Season.Status.ENDED, Season.Status.CANCELED) or (
        final and final.final_prizes is not None
    )
    if is_spent and (left := selectors.fund_of(season)):
        yield f"it is over, and {left:,} chips are still in its fund."
    parts = selectors.paid_in(season)
    if any(each.amount != parts[each.player_id] for each in payments if not each.rank):
        yield "a refund is not what that player's entries put in."
