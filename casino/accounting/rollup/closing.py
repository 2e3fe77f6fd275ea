"""Records a day's hash and figures, and announces it, in the transaction that closes it."""

from casino.accounting import chart_of_accounts
from casino.accounting.models import DayClosing, DayMovement, DayRevenue, LoggedException, TenderTotal
from casino.ledger.models import Account, ClosedDay
from casino.notifications import events
from casino.room.models import Room

from . import day_figures, day_hash, subtotals


def record(day: ClosedDay) -> None:
    subtotals.end_page(day.last_number)
    previous = DayClosing.objects.order_by("day").values_list("hash", flat=True).last() or day_hash.NO_DAY
    digest, movements = day_hash.hash_and_movements(day, previous)
    accounts = Account.objects.only("code").in_bulk({code for code, _ in movements}, field_name="code")
    DayMovement.objects.bulk_create(
        (
            DayMovement(day=day, account=accounts[code], entry_kind=kind, amount=amount)
            for (code, kind), amount in movements.items()
        ),
        batch_size=2000,
    )
    journal = subtotals.JournalRange(day.first_number, day.last_number)
    revenue = day_figures.revenue(journal)
    tender_totals = day_figures.tender_totals(journal, day.starts_at, day.ends_at)
    for row in revenue + tender_totals:
        row.day = day
    DayRevenue.objects.bulk_create(revenue)
    TenderTotal.objects.bulk_create(tender_totals)
    logged = day_figures.logged_exceptions(day.starts_at, day.ends_at)
    LoggedException.objects.bulk_create(LoggedException(day=day, logged=each) for each in logged)
    DayClosing.objects.create(
        day=day,
        previous=previous,
        hash=digest,
        room_name=Room.current().name,
        two_person=day_figures.two_person(day.starts_at, day.ends_at),
        chart_of_accounts=chart_of_accounts.current(),
    )
    numbers = {"first_number": day.first_number, "last_number": day.last_number}
    events.emit(events.Kind.DAY, date=day.date, **numbers, hash=digest)
