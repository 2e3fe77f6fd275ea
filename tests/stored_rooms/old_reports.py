"""Closed days read as they did in 0.1.0, but for their new last columns and for truer_figures.txt.

0.1.0-reports.json holds what 0.1.0's API answered for its stored room, by address: JSON as it came, and a file as
its lines. Never rewrite it. The room was stored with 4 March open, so that day and the next are closed by today's code.
"""

import csv
import io
import json
from difflib import ndiff

from tests.stored_rooms.write import FOLDER

ANSWERS = FOLDER / "0.1.0-reports.json"
TRUER = FOLDER / "truer_figures.txt"
REVERSED = "sales_reversed cash_outs_reversed others_reversed"
NEW_COLUMNS = {
    "trial-balance/": "reversed reversed_money",
    "reports/liability-proof/": " ".join(f"{key} {key}_money" for key in REVERSED.split()),
    "reports/player-roll-forward/": " ".join(f"{key} {key}_money" for key in REVERSED.split()),
    "reports/cash/": "first_counter second_counter line label taken_reversed paid_reversed earlier",
    "reports/exceptions/": "counted_with reverses over_short",
    "exports/journal/": "tender reverses",
}
HEADING = 8  # the row of a report's CSV that names the columns
HANDS_COUNTED_TWICE = """
    SELECT SUM(hands) - (SELECT COUNT(*) FROM ledger_entry WHERE kind = 'hand')
    FROM accounting_dailystats WHERE table_id = 0"""


def assert_reports_are_as_they_were(room, fetch):
    found = []
    for address, then in json.loads(ANSWERS.read_text()).items():
        if changes := list(differences(address, then, fetch(address))):
            found += [address, *changes]
    intended = [line for line in TRUER.read_text().splitlines() if line and not line.startswith("#")]
    assert found == intended, "\n".join(found)
    assert room.query(HANDS_COUNTED_TWICE) == [(0,)]


def differences(address, then, response):
    path = address.partition("?")[0]
    new = NEW_COLUMNS.get(path, "").split()
    if isinstance(then, dict):
        now = response.json()
        assert now | {"rows": 0, "totals": 0} == then | {"rows": 0, "totals": 0}, address
        then, now = (
            [{key: cell for key, cell in row.items() if key not in new} for row in each["rows"]]
            + [{"": "Total"} | {key: cell for key, cell in each["totals"].items() if key not in new}]
            for each in (then, now)
        )
    elif new:
        start = 0 if path.startswith("exports/") else HEADING
        then, now = cells("".join(then).replace("Two people", "Two-person rules on")), cells(response.content.decode())
        now[start:] = [row[: -len(new)] for row in now[start:]]
        assert now[: start + 1] == then[: start + 1], address
        then, now = ([dict(zip(each[start], row, strict=True)) for row in each[start + 1 :]] for each in (then, now))
    else:
        return changed_lines(then, response.content.decode().splitlines(keepends=True))
    if path == "reports/cash/":  # its rows are others now
        return changed_lines(*([",".join(map(str, row.values())) for row in each] for each in (then, now)))
    return changed_cells(then, now)


def changed_cells(then, now):
    for before, after in zip(then, now, strict=True):
        assert list(before) == list(after)
        if changes := [f"{key} {before[key]} > {after[key]}" for key in before if before[key] != after[key]]:
            yield f"  {next(iter(before.values()))}: {'; '.join(changes)}"


def changed_lines(then, now):
    return (f"  {line.rstrip()}" for line in ndiff(then, now) if line[0] in "+-")


def cells(text):
    return list(csv.reader(io.StringIO(text)))
