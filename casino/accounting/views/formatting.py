"""Reports and entries as a page shows them: with names for people and accounts, and figures written out."""

from typing import Any, NamedTuple

from casino.accounting.chart_of_accounts import HEADINGS
from casino.accounting.entries import PostedEntry
from casino.accounting.reports.base import Column, Report, Row, Values
from casino.accounting.rollup.day_figures import LOGGED_LABELS
from casino.cashier.models import Tender
from casino.core import formats
from casino.ledger.models import Entry
from casino.players.mentions import named
from casino.players.selectors import usernames
from tables.tournaments.books.memos import with_names

FIGURES = ("count", "chips", "money")
WIDE = 10  # columns. A wider table leaves out those in which no chips moved
NIL = "\N{EN DASH}"
KINDS = dict(Entry.Kind.choices) | LOGGED_LABELS


class Cell(NamedTuple):
    text: str
    style: str
    heading: str = ""  # a phone shows it beside the text


def report_context(report: Report, rows: list[Row], in_money: bool) -> dict[str, Any]:
    """With `in_money`, each column of chips shows their value. No column has both."""
    kept, rows = report.for_page(rows)
    columns, totals = [column for column in kept if column.on_page], report.totals()
    columns = [each for each in columns if not each.sparse or _has_any(each, rows, totals)]
    keys = [column.key for column in kept]
    columns.sort(key=lambda column: keys.index(column.follows or column.key))
    if len(columns) > WIDE:
        columns = [column for column in columns if _says_something(column, rows, totals)]
    names = usernames(row.values.get(column.key) for row in rows for column in columns if column.person)
    chips = [each for each in columns if each.type == "chips"]
    if in_money:
        columns = [each._replace(key=f"{each.key}_money", type="money") if each in chips else each for each in columns]
    units = {"money": f" ({report.period.room.currency})"} if chips and not in_money else {}
    labels = {"Chips": "Value"} if in_money else {}
    headings = [labels.get(each.label, each.label) + units.get(each.type, "") for each in columns]

    def cells(values: Values) -> list[Cell]:
        values = report.cells(values, chips) | values
        texts = [_text(column, values.get(column.key), names, report) for column in columns]
        return [
            Cell(text, _style(column) + " nil" * (text in ("", NIL)), heading)
            for text, column, heading in zip(texts, columns, headings, strict=True)
        ]

    sums = cells(totals)
    return {
        "headings": [Cell(heading, _style(column)) for heading, column in zip(headings, columns, strict=True)],
        "rows": [(row.link, first.text, rest) for row in rows for first, *rest in [cells(row.values)]],
        "totals": sums[1:],
        "reversals": [
            (column.label, total.text) for column, total in zip(columns, sums, strict=True) if "_reversed" in column.key
        ],
        "has_chips": bool(chips),
        "in_money": in_money,
        "verdict": report.verdict(),
        "report": report,
        "result": totals,
    }


def described(posted: list[PostedEntry]) -> list[dict[str, Any]]:
    names = usernames(line.player for entry in posted for line in entry.lines)
    return [
        {
            "entry": entry,
            "kind": KINDS[entry.kind],
            "memo": memo,
            "people": list(dict.fromkeys(names[line.player] for line in entry.lines if line.player)),
            "chips": sum(line.amount for line in entry.lines if line.amount > 0),
            "over_short": entry.over_short and abs(entry.over_short),
            "lines": [(line, HEADINGS[line.account_kind].label, names.get(line.player or 0)) for line in entry.lines],
        }
        for entry, memo in zip(posted, with_names(posted), strict=True)
    ]


def _says_something(column: Column, rows: list[Row], totals: Values) -> bool:
    if column.type != "chips" or column.key in ("opening", "closing", "difference"):
        return True
    return _has_any(column, rows, totals)


def _has_any(column: Column, rows: list[Row], totals: Values) -> bool:
    keys = (column.key, f"{column.key}_money")
    return any(values.get(key) for values in (totals, *(row.values for row in rows)) for key in keys)


def _style(column: Column) -> str:
    return "amount" if column.type in FIGURES else "words" if column.key == "reason" else ""


def _text(column: Column, value: Any, names: dict[int, str], report: Report) -> str:
    if value is None:
        return ""
    if column.person:
        return names[value]
    match column.type:
        case "count" | "chips" | "money":
            return formats.number(value) if value else NIL
        case "date":
            return formats.when(value)
        case "time":
            return formats.when(value, zone=report.period.zone)
    words = dict.fromkeys(("kind", "reverses"), KINDS.get(value, value))
    words["tender"] = dict(Tender.choices).get(value, value)
    return named(value) if column.key == "reason" else str(words.get(column.key, value))
