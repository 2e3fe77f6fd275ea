"""Closed days read as they did in 0.1.0.

0.1.0-reports.json holds what 0.1.0's API answered for its stored room, by address: JSON as it came, and a file as
its lines. Never rewrite it. The room was stored with 4 March open, so that day and the next are closed by today's code.
"""

import csv
import io
import json
from datetime import timedelta

from django.utils import timezone

from tests.stored_rooms.write import FOLDER
from tests.support.live_room import wait_for

ANSWERS = FOLDER / "0.1.0-reports.json"
NEW_COLUMNS = {"reports/cash/": ["first_counter", "second_counter"], "reports/exceptions/": ["counted_with"]}
HEADING = 8  # the row of a report's CSV that names the columns
HANDS_COUNTED_TWICE = """
    SELECT SUM(hands) - (SELECT COUNT(*) FROM ledger_entry WHERE kind = 'hand')
    FROM accounting_dailystats WHERE table_id = 0"""


def assert_reports_are_as_they_were(room, fetch):
    yesterday = str(timezone.now().date() - timedelta(days=1))
    wait_for(lambda: fetch("room/").json()["open_day"] >= yesterday, seconds=200)  # it has many days to close first
    for address, then in json.loads(ANSWERS.read_text()).items():
        response, new_columns = fetch(address), NEW_COLUMNS.get(address.partition("?")[0], [])
        if isinstance(then, dict):
            now = response.json()
            for row in now["rows"]:
                for key in new_columns:
                    del row[key]
            assert now == then, f"{address}\n{now}\n{then}"
        elif new_columns:
            now, then = (
                cells(response.content.decode()),
                cells("".join(then).replace("Two people", "Two-person rules on")),
            )
            assert now[:HEADING] + [row[: -len(new_columns)] for row in now[HEADING:]] == then, address
        else:
            assert response.content.decode().splitlines(keepends=True) == then, address
    assert room.query(HANDS_COUNTED_TWICE) == [(0,)]


def cells(text):
    return list(csv.reader(io.StringIO(text)))
