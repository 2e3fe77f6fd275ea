"""A report is its columns, rows and totals. Its JSON, its files and its page are all made from those."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from typing import Any, ClassVar, Literal, NamedTuple

from django import forms
from django.urls import reverse

from casino.core.http.downloads import ExportWorkers, File
from casino.core.spreadsheets import BOM, CSV, to_csv, to_csv_pieces
from casino.core.workbooks import XLSX, Heading, Sheet, check_length, to_xlsx
from casino.players.mentions import named, numbered
from casino.players.models import Player

from .periods import Period

Values = dict[str, Any]
BATCH = 200  # rows of a file
FORMATS = ("csv", "xlsx")  # of a file

download = ExportWorkers(most=3).send  # shared by every report and export


class Column(NamedTuple):
    key: str
    label: str
    type: Literal["text", "id", "count", "chips", "money", "date", "time", "flag"] = "chips"
    person: bool = False  # the id of one, whom a page shows by name
    on_page: bool = True
    sparse: bool = False  # a page on which it is empty leaves it out
    needs: str = ""  # a kind of account: it is left out of a period in which that is `unused`
    follows: str = ""  # the column that it comes after on a page. In a file a new column goes last


class Row(NamedTuple):
    cursor: int  # rises from row to row
    values: Values
    link: str = ""  # the page that it drills down to


NAMES = [Column("username", "Username", "text"), Column("name", "Name", "text")]


def names_field() -> forms.Field:
    return forms.BooleanField(required=False, label="Use today's names", help_text="Adds players' present names.")


def player_field() -> forms.Field:
    return forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)


def choice_field(choices: Sequence[tuple[str, Any]], anything: str) -> forms.Field:
    return forms.ChoiceField(required=False, choices=[("", anything), *choices])


class Report:
    slug: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    columns: ClassVar[list[Column]]
    filters: ClassVar[dict[str, forms.Field]] = {}
    nothing: ClassVar[str] = "Nothing happened in this period."
    unit: ClassVar[Literal["chips", "money"]] = "chips"  # in which its page opens
    template: ClassVar[str] = "report"  # of its page, in templates/accounting/

    def __init__(self, period: Period, *, blind: bool = True, **filters: Any) -> None:
        """`blind` is for a reader who may count a drawer, and so must not learn what an uncounted one holds."""
        self.period, self.blind = period, blind
        self.chosen = {name: filters[name] for name in sorted(filters) if filters[name]}
        self.kept = columns = [column for column in self.columns if column.needs not in period.unused]
        at = 1 + next((place for place, column in enumerate(columns) if column.key == "player"), -1)
        self.shown = [*columns[:at], *NAMES, *columns[at:]] if "names" in self.chosen else columns

    def rows(self, after: int, limit: int) -> list[Row]:
        """Up to `limit` rows after this cursor."""
        raise NotImplementedError

    def totals(self) -> Values:
        """The totals of all rows, on every page."""
        raise NotImplementedError

    def most_rows(self) -> int | None:
        """A quick upper bound on its rows. None if they are always few, as with one for each day or account."""
        return None

    def verdict(self) -> tuple[bool, str] | None:
        """Whether the books balance, and a sentence that says so. None if the report does not check that."""
        return None

    def for_page(self, rows: list[Row]) -> tuple[list[Column], list[Row]]:
        """The columns and rows as its page shows them."""
        return self.kept, rows

    def page(self, after: int, limit: int) -> tuple[list[Row], int | None]:
        """Rows, and the cursor of the next page if there is one."""
        rows = self.rows(after, limit + 1)
        rows, cursor = rows[:limit], rows[limit - 1].cursor if len(rows) > limit else None
        if "names" in self.chosen:
            people = Player.objects.only("username", "name").in_bulk({row.values["player"] for row in rows} - {None})
            for row in rows:
                if person := people.get(row.values["player"]):
                    row.values.update(username=person.username, name=person.name)
                if "reason" in row.values:
                    row.values["reason"] = named(row.values["reason"])
        return rows, cursor

    def data(self, after: int = 0, limit: int = 100) -> Values:
        rows, cursor = self.page(after, limit)
        period, totals = self.period, self.totals()
        return {
            "report": self.slug,
            "title": self.title,
            "room": period.room_name,
            "currency": period.room.currency,
            "chip_value": f"{period.room.chip_value:.2f}",
            "period": period.data(),
            "filters": self.chosen,
            "two_person_off": [day.isoformat() for day in period.two_person_off],
            "rows": [self._json(row.values, self.shown) for row in rows],
            "totals": self._json(totals, [column for column in self.shown if column.key in totals]),
            "next": cursor,
        }

    def file(self, format: str = "csv") -> File:
        name = self.period.file_name(self.slug, format, self.chosen)
        if format == "csv":
            return File(name, CSV, self._csv)
        self.check_length()
        return File(name, XLSX, self._xlsx)

    def check_length(self) -> None:
        check_length(f"“{self.title}”", self.most_rows() or 0, "Choose a shorter period, or take the report as a CSV.")

    def sheet(self) -> Sheet:
        """What both of its files hold."""
        headings = [Heading(label, column.type == "id") for column in self.shown for label in self._labels(column)]
        totals = ["Total", *list(self.cells(self.totals(), self.shown).values())[1:]]
        rows = (list(self.cells(row.values, self.shown).values()) for row in self._every_row())
        return Sheet(self.title, headings, rows, totals)

    def staff(self) -> set[int]:
        """The ids of those whom its rows give as having acted, approved or counted."""
        keys = [column.key for column in self.kept if column.person and column.key != "player"]
        return {pk for row in self._every_row() for key in keys if (pk := row.values.get(key))} if keys else set()

    def entries(self, day: date | None = None, **filters: Any) -> str:
        """The address of the entries behind a figure."""
        dates = {"since": day or self.period.since, "until": day or self.period.until}
        return reverse("entries", query=dates | filters)

    def worth(self, values: Values, key: str) -> Decimal:
        """An amount of chips in money. A row gives that itself, as `KEY_money`, where it has cents besides."""
        exact: Decimal = values.get(f"{key}_money", self.period.room.money(values[key]))
        return exact

    def _every_row(self) -> Iterator[Row]:
        cursor: int | None = 0
        while cursor is not None:
            rows, cursor = self.page(cursor, BATCH)
            yield from rows

    def _csv(self) -> Iterator[bytes]:
        sheet = self.sheet()
        head = [["Report", self.title], *self.period.facts(self.chosen), [], [each.label for each in sheet.headings]]
        yield BOM + to_csv(head)
        yield from to_csv_pieces(chain(sheet.rows, [sheet.totals]))

    def _xlsx(self) -> Iterator[bytes]:
        about = self.period.about_sheet(self.title, self.chosen, [["Shows", self.about]])
        yield from to_xlsx([self.sheet(), about], self.period.caption)

    def _labels(self, column: Column) -> list[str]:
        priced = f"{column.label} ({self.period.room.currency})"
        return {"chips": [column.label, priced], "money": [priced]}.get(column.type, [column.label])

    def cells(self, values: Values, columns: list[Column]) -> Values:
        """A row's cells, with the value in money beside each amount of chips."""
        cells = {}
        for column in columns:
            value = values.get(column.key)
            cells[column.key] = value.astimezone(self.period.zone) if isinstance(value, datetime) else value
            if column.key == "reason" and value:
                cells[column.key] = numbered(str(value))
            if column.type == "chips":
                cells[f"{column.key}_money"] = None if value is None else self.worth(values, column.key)
        return cells

    def _json(self, values: Values, columns: list[Column]) -> Values:
        cells = self.cells(values, columns)
        return {key: _as_json(cell) for key, cell in cells.items()}


def _as_json(cell: object) -> object:
    return cell.isoformat() if isinstance(cell, date) else str(cell) if isinstance(cell, Decimal) else cell


def sums(rows: Sequence[Row], columns: Sequence[Column]) -> Values:
    return {column.key: sum(row.values[column.key] for row in rows) for column in columns if column.type == "chips"}


def past(rows: Sequence[Row], after: int, limit: int) -> list[Row]:
    return [row for row in rows if row.cursor > after][:limit]
