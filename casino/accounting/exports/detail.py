"""The exports that hold every entry."""

from collections.abc import Callable, Iterator
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from itertools import chain, starmap

from casino.core import workbooks
from casino.core.http.downloads import File
from casino.core.spreadsheets import BOM, CSV, to_csv
from casino.players.models import Player
from tables.tournaments.books.memos import with_names

from .. import entries
from ..chart_of_accounts import HEADINGS, headings
from ..reports.periods import DAY, Period
from ..rollup import flows
from ..rollup.subtotals import JournalRange


def journal(period: Period, names: bool) -> File:
    return File(period.file_name("journal", "csv"), CSV, partial(_journal, period, names))


def workbook(period: Period, names: bool) -> File:
    return File(period.file_name("journal", "xlsx"), workbooks.XLSX, partial(_workbook, period, names))


def check_length(period: Period) -> None:
    lowest, highest = period.journal.line_ids
    lines = highest - lowest + 1 if period.first <= period.last else 0
    workbooks.check_length("The journal", lines, "Choose a shorter period, or take the flat journal, which is a CSV.")


def _heading(period: Period, names: bool) -> list[str]:
    heading = ["Entry", "Gaming day", "Posted at", "Kind", "Key", "Memo", "Actor", "Account", "Account kind", "Player"]
    heading += ["Purpose", "Chips", f"Money ({period.room.currency})", "Balance", *["Username", "Name"] * names]
    return [*heading, "Tender", "Reverses"]


def _journal(period: Period, names: bool) -> Iterator[bytes]:
    yield BOM + to_csv([_heading(period, names)])
    for batch in entries.batches(period.first, period.last):
        yield to_csv(_rows(batch, period, names, partial(datetime.isoformat, timespec="microseconds")))


def _workbook(period: Period, names: bool) -> Iterator[bytes]:
    labels = _heading(period, names)
    headings = [workbooks.Heading(label, is_id=label in ("Entry", "Actor", "Player", "Reverses")) for label in labels]
    rows = chain.from_iterable(_rows(batch, period, names) for batch in entries.batches(period.first, period.last))
    chips = period.journal.net(*HEADINGS)
    totals = ["Total", *[None] * (labels.index("Chips") - 1), chips, period.room.money(chips)]
    about = period.about_sheet("Journal", {"names": True} if names else {}, [])
    yield from workbooks.to_xlsx([workbooks.Sheet("Journal", headings, rows, totals), about], period.caption)


def _rows(
    batch: list[entries.PostedEntry],
    period: Period,
    names: bool,
    write_time: Callable[[datetime], object] = lambda at: at,
) -> Iterator[list[object]]:
    people = {}
    if names:
        players = Player.objects.filter(pk__in={line.player for entry in batch for line in entry.lines if line.player})
        people = {pk: rest for pk, *rest in players.values_list("pk", "username", "name")}
    nobody, value = [""] * 2 * names, period.room.chip_value
    for entry, memo in _with_memos(batch, names):
        posted_at = write_time(entry.posted_at.astimezone(period.zone))
        head = [entry.number, entry.day, posted_at, entry.kind, entry.key, memo, entry.actor]
        tail = [entry.tender, entry.reversed_receipt]
        for line in entry.lines:
            person = people.get(line.player or 0, nobody)
            posted = [line.account, line.account_kind, line.player, line.purpose, line.amount]
            yield [*head, *posted, entry.worth(line, value), line.balance, *person, *tail]


def _with_memos(batch: list[entries.PostedEntry], names: bool) -> Iterator[tuple[entries.PostedEntry, str]]:
    return zip(batch, with_names(batch) if names else [entry.memo for entry in batch], strict=True)


def beancount(period: Period, names: bool) -> File:
    return File(period.file_name("books", "beancount"), "text/plain; charset=utf-8", partial(_encoded, period, names))


def _encoded(period: Period, names: bool) -> Iterator[bytes]:
    return map(str.encode, _beancount(period, names))


def _beancount(period: Period, names: bool) -> Iterator[str]:
    """In Beancount a debit is positive, and a balance is checked at the start of its date. `~ 0` allows no error."""
    room, used = period.room, headings(period.unused)
    currency, value = room.currency, room.chip_value
    yield f'option "title" {_quoted(period.caption)}\noption "operating_currency" "{currency}"\n'
    yield f"; One chip is {value} {currency}. Entries {period.first} to {period.last}.\n"
    yield "".join(f"; The two-person rules were off on {day}.\n" for day in period.two_person_off) + "\n"
    yield "".join(f"{period.since} open {heading.beancount} {currency}\n" for heading in used.values())

    def posting(kind: str, credit: Decimal) -> str:
        return f"  {HEADINGS[kind].beancount} {-credit} {currency}\n"

    def transaction(entry: entries.PostedEntry, memo: str) -> str:
        facts = {"tender": entry.tender, "reverses": entry.reversed_receipt}
        return (
            f"\n{entry.day} * {_quoted(entry.kind)} {_quoted(memo or entry.key)}\n  entry: {entry.number}\n"
            + "".join(f'  {name}: "{fact}"\n' for name, fact in facts.items() if fact)
            + "".join(
                f'{posting(line.account_kind, entry.worth(line, value))}    code: "{line.account}"\n'
                for line in entry.lines
            )
        )

    def one_day(day: date, posted: JournalRange) -> Iterator[str]:
        for batch in entries.batches(posted.first, posted.last):
            yield "".join(starmap(transaction, _with_memos(batch, names)))
        moved = flows.of(posted, value)
        yield "\n" + "".join(
            f"{day + DAY} balance {heading.beancount} {-moved.closing_money(kind)} ~ 0 {currency}\n"
            for kind, heading in used.items()
        )

    if brought := [posting(kind, money) for kind in HEADINGS if (money := period.flows.opening_money(kind))]:
        yield f'\n{period.since} * "Brought forward"\n{"".join(brought)}'
    days = period.closed_days().values_list("date", "first_number", "last_number", "closing__hash")
    for day, first, last, digest in days:
        yield from one_day(day, JournalRange(first, last))
        yield f'{day} custom "day-hash" "{digest}"\n'
    if not period.closed:
        yield from one_day(period.open_day, period.today)


def _quoted(text: str) -> str:
    return '"{}"'.format(" ".join(text.replace("\\", "\\\\").replace('"', '\\"').split()))
