"""Random weeks. Each report, page, export and API answer gives the figures that the week's diary does."""

import csv
import io
import re
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from html import unescape
from random import Random
from zipfile import ZipFile

import pytest
import time_machine
from beancount import loader
from beancount.core.data import Transaction
from django.urls import reverse
from openpyxl import load_workbook

from casino.accounting.chart_of_accounts import HEADINGS
from casino.accounting.reports import REPORTS
from casino.accounting.rollup import subtotals
from casino.ops.audit.room import audit
from tests.casino.accounting.api.calling import Api
from tests.casino.accounting.weeks.diary import PROFIT, Figures
from tests.casino.accounting.weeks.playing import EVENINGS, ZONE, Week
from tests.support.pages import browser_of

CASH = ("receipts", "taken", "paid", "net", "over_short", "taken_reversed", "paid_reversed")
ON_PAGES = {"This period": "Profit", "Value": "Chips"}  # as files head them
FIGURES = ("chips", "money", "count")


@pytest.mark.slow(on_both=True)
@pytest.mark.parametrize(("seed", "first", "last"), [(0, 0, 6), (1, 2, 4), (2, 3, 6)])
def test_every_figure_is_the_diarys(db, monkeypatch, seed, first, last):
    """The period runs from the `first` evening to the `last`. The seventh is still open."""
    monkeypatch.setattr("casino.accounting.views.reports.ROWS", 200)
    monkeypatch.setattr(subtotals, "PAGE", 16)
    with time_machine.travel(datetime(2026, 2, 28, 21, tzinfo=ZONE).timestamp(), tick=False) as clock:
        week = Week(seed, clock)
        monkeypatch.setattr("secrets.token_bytes", Random(seed).randbytes)  # for the decks
        week.play()
        reader = Reader(week, EVENINGS[first], EVENINGS[last])
        for check in CHECKS:
            check(reader, reader.figures)
        assert audit().problems == []
    assert len({deed.kind for deed in week.diary.reversals().deeds}) > 3  # the week was worth checking


class Reader:
    def __init__(self, week, since, until):
        self.week, self.figures, self.dates = week, Figures(week.diary, since, until), {"since": since, "until": until}
        self.api, self.browser = Api(), browser_of(week.auditor)

    def report(self, slug, **filters):
        """The API's rows and totals, once the page and both files have been found to say the same."""
        address = "trial-balance/" if slug == "trial-balance" else f"reports/{slug}/"
        query = self.dates | filters
        data = self.api.read(address, limit=200, **query)
        assert not data["has_more"]
        rows = [{key: number(cell) for key, cell in row.items()} for row in [*data["rows"], data["totals"]]]
        due = {}
        for column in (each for each in REPORTS[slug].columns if each.type in FIGURES and each.key in rows[0]):
            priced = f"{column.label} (USD)"
            keys = {column.label: column.key, priced: f"{column.key}_money"}
            keys = {"chips": keys, "money": {priced: column.key}}.get(column.type, {column.label: column.key})
            due |= {label: [row.get(key) or 0 for row in rows] for label, key in keys.items()}
        due.pop("Period before (USD)", None)  # it is headed by its dates
        page = reverse("report", args=[slug])
        files = [csv_table(self.api.get(address, format="csv", **query))[8:]]
        files.append(xlsx_table(self.browser.get(page, query | {"format": "xlsx"})))
        for columns in map(by_heading, files):
            assert {label: columns[label] for label in due} == due, slug
        if data["rows"]:
            shown = by_heading(html_table(self.browser.get(page, query | {"unit": "money"}).text))
            shown = {f"{ON_PAGES.get(label, label)} (USD)": cells for label, cells in shown.items()}
            priced = {label: cells for label, cells in due.items() if label.endswith("(USD)")}
            left_out = {label for label in priced if label not in shown and any(priced[label])}
            assert left_out <= {"Closing (USD)"} and shown.keys() & priced.keys(), slug
            assert all(shown[label] == priced[label] for label in shown.keys() & priced.keys()), (slug, shown, priced)
        return rows[:-1], rows[-1]

    def export(self, slug, **query):
        return self.api.get(f"exports/{slug}/", **self.dates | query)


def number(cell):
    """A cell as a number, if it is one."""
    text = str(cell).replace(",", "").replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "0")
    return Decimal(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else cell


def csv_table(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def xlsx_table(response):
    return list(load_workbook(io.BytesIO(response.getvalue()), data_only=True).worksheets[0].values)


def html_table(page):
    rows = re.findall(r"<tr.*?</tr>", page, re.DOTALL)
    cells = (re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.DOTALL) for row in rows)
    return [[unescape(re.sub("<.*?>", "", cell)).strip() for cell in row] for row in cells]


def by_heading(table):
    return {label: [number(cell) or 0 for cell in cells] for label, *cells in zip(*table, strict=True)}


def agree(found, due):
    """A figure that the room has not yet used has no column."""
    assert {key: found.get(key, 0) for key in due} == due


def trial_balance(reader, figures):
    rows = {row["account"]: row for row in reader.report("trial-balance")[0]}
    for kind in HEADINGS:
        agree(rows.get(kind, {}), figures.account(kind))


def proof(reader, figures):
    rows, totals = reader.report("liability-proof")
    agree(totals, figures.proof())
    for row, day in zip(rows, figures.days().values(), strict=True):
        agree(row, day.proof())


def players(reader, figures):
    (rows, totals), (debts, _) = reader.report("player-roll-forward"), reader.report("receivables")
    agree(totals, figures.player())
    for player in reader.week.players:
        for found, due in [(rows, figures.player(player.pk)), (debts, figures.debt(player.pk))]:
            agree(next((row for row in found if row["player"] == player.pk), {}), due)


def results(reader, figures):
    player = reader.week.rng.choice(reader.week.players)
    browser, due = browser_of(player), figures.player(player.pk)
    bounties, total = figures.won(player.pk, "bounty"), due["cash_games"] + due["entries"] + due["prizes"]
    shown = browser.get(reverse("results"), reader.dates).context["money"]
    assert (shown.cash, shown.bounties, shown.total) == (due["cash_games"], bounties, total)
    statement = {row[0]: row[1] for row in csv_table(browser.get(reverse("own_statement"), reader.dates)) if row}
    stated = [int(statement[label]) for label in ("Chips at the start", "Result of play", "Chips at the end")]
    assert stated == [due["opening"], total, due["closing"]]


def revenue(reader, figures):
    agree(reader.report("revenue-by-game")[1], figures.revenue())
    for source, ids, keys in [
        ("table", reader.week.tables, ["rake"]),
        ("tournament", reader.week.tournaments, ["fees", "overlays"]),
    ]:
        rows = {row[source]: row for row in reader.report(f"revenue-by-{source}")[0]}
        for pk in ids:
            agree(rows.get(pk, {}), {key: figures.revenue(pk)[key] for key in keys})


def profit(reader, figures):
    due, length = figures.profit(), figures.until - figures.since + timedelta(1)
    before = Figures(figures.diary, figures.since - length, figures.until - length).profit()
    rows = reader.report("profit-and-loss")[0]
    assert [(row["profit"], row["previous"]) for row in rows] == [(due[key], before[key]) for key in PROFIT]
    for row, day in zip(reader.report("profit-and-loss", by="day")[0], figures.days().values(), strict=True):
        agree(row, day.profit())
    rows = reader.report("profit-and-loss", by="stakes")[0]
    agree({key: sum(row[key] for row in rows) for key in due}, due)


def cash(reader, figures):
    (rows, totals), due = reader.report("cash"), figures.cash()
    found = {(date.fromisoformat(row["day"]), row["line"], row["shift"], row["tender"]): row for row in rows}
    for line in found.keys() | due.keys():
        agree(found[line], {key: due[line][key] for key in CASH})
    agree(totals, {key: sum(row[key] for row in due.values()) for key in CASH})
    assert totals["net"] + totals["over_short"] == -figures.within.money("cage")
    for (_, line, shift, tender), row in found.items():
        if line == "shift":  # with what it took on earlier days, it is the shift's own report
            whole = [deed for deed in figures.diary.deeds if (deed.shift, deed.tender) == (shift, tender)]
            assert row["net"] + row["earlier"] == sum(figures.takings(deed).get("net", 0) for deed in whole)
            takings = reader.browser.get(reverse("shift", args=[shift])).context["takings"]
            assert row["net"] + row["earlier"] == (takings[tender].net if tender in takings else 0)


def exceptions(reader, figures):
    rows, totals = reader.report("exceptions")
    listed = [(date.fromisoformat(row["day"]), row["reverses"], row["over_short"]) for row in rows]
    assert listed == figures.exceptions()
    assert totals["over_short"] == figures.within.money("over_short")


def summary_journals(reader, figures):
    due, last = {}, min(figures.until, EVENINGS[-2])
    for day in (day for day in EVENINGS if figures.since <= day <= last):
        within = figures.days()[day].within
        debits = Counter({kind: -within.money(kind) for kind in HEADINGS})
        for deed in within.deeds:
            if deed.tender in reader.week.mapped[day]:
                [credit] = within.amounts(deed, "cage")
                debits.update({deed.tender: -credit, "cage": credit})
        due |= {(f"SW-{day:%Y%m%d}", account): money for account, money in debits.items() if money}
    names = {name: kind for kind, heading in HEADINGS.items() for name in (heading.name, heading.code)}
    quickbooks, xero = (csv_table(reader.export(slug, until=last))[1:] for slug in ("quickbooks", "xero"))
    assert {(row[0], names.get(row[2], row[2])): Decimal(row[3] or f"-{row[4]}") for row in quickbooks} == due
    assert {(row[0].split()[0], names.get(row[3], row[3])): Decimal(row[5]) for row in xero} == due


def detailed_journals(reader, figures):
    due = {kind: money for kind in HEADINGS if (money := figures.within.money(kind))}
    for table in (csv_table(reader.export("journal")), xlsx_table(reader.export("workbook"))[:-1]):
        columns = by_heading(table)
        assert summed(zip(columns["Account kind"], columns["Money (USD)"], strict=True)) == due
    entries, errors, _ = loader.load_string(reader.export("beancount").getvalue().decode())
    kinds = {heading.beancount: kind for kind, heading in HEADINGS.items()}
    postings = [posting for entry in entries if isinstance(entry, Transaction) for posting in entry.postings]
    closing = {kind: money for kind in HEADINGS if (money := figures.by_end.money(kind))}
    assert (errors, summed((kinds[each.account], -each.units.number) for each in postings)) == ([], closing)


def ledger_in_the_api(reader, figures):
    closing = {kind: money for kind in HEADINGS if (money := figures.by_end.money(kind))}
    entries = [each for each in reader.api.all("journal/") if each["day"] <= str(figures.until)]
    lines = [line for entry in entries for line in entry["lines"]]
    assert summed((line["account_kind"], Decimal(line["money"])) for line in lines) == closing
    last = {line["account"]: (line["account_kind"], Decimal(line["balance_money"])) for line in lines}
    assert summed(last.values()) == closing
    accounts = reader.api.all("accounts/", at=entries[-1]["posted_at"])
    assert summed((each["kind"], Decimal(each["balance_money"])) for each in accounts) == closing
    [cage] = (each["id"] for each in accounts if each["kind"] == "cage")
    statement = [(line["money"], line["balance_money"]) for line in reader.api.all(f"accounts/{cage}/statement/")]
    fed = [(line["money"], line["balance_money"]) for line in lines if line["account"] == "cage"]
    assert statement[: len(fed)] == fed


def owners_pages(reader, figures):
    due, page = figures.profit(), reader.browser.get(reverse("overview"), reader.dates)
    tiles = {tile["label"]: tile["measure"].value for tile in page.context["tiles"]}
    agree(tiles, {"Revenue": due["rake"] + due["fees"] + due["overlays"], "Profit": due["profit"]})
    agree(page.context["totals"].owed or {}, {"owed": figures.proof()["markers"]})
    today = Figures(figures.diary, EVENINGS[0], EVENINGS[-1])
    agree(reader.browser.get(reverse("books")).context["owed"], today.proof())


def month_end_pack(reader, figures):
    closed = Figures(figures.diary, figures.since, min(figures.until, EVENINGS[-2]))
    pack = ZipFile(io.BytesIO(reader.browser.get(reverse("month_end_pack"), reader.dates).getvalue()))
    sheets = load_workbook(io.BytesIO(pack.read(pack.namelist()[0])), data_only=True)
    for slug, label, due in [
        ("profit-and-loss", "Profit (USD)", closed.profit()["profit"]),
        ("liability-proof", "Sold", closed.proof()["sold"]),
        ("cash", "Net (USD)", sum(row["net"] for row in closed.cash().values())),
        ("exceptions", "Over or short (USD)", closed.within.money("over_short")),
        ("receivables", "Owed", closed.proof()["markers"]),
    ]:
        assert by_heading(sheets[REPORTS[slug].title].values)[label][-1] == due
    balances = by_heading(sheets["Trial balance"].values)
    assert balances["Debit balance (USD)"][0] == -closed.by_end.money("cage")


def summed(pairs):
    sums = defaultdict(Decimal)
    for key, amount in pairs:
        sums[key] += amount
    return {key: amount for key, amount in sums.items() if amount}


CHECKS = [trial_balance, proof, players, results, revenue, profit, cash, exceptions]
CHECKS += [summary_journals, detailed_journals, ledger_in_the_api, owners_pages, month_end_pack]
