import tracemalloc
from collections import deque
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
import time_machine
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from casino.core import workbooks
from casino.core.errors import Refused
from casino.core.workbooks import Heading, Sheet, check_length, to_xlsx


def written(*sheets, caption="Title"):
    return b"".join(to_xlsx(sheets, caption))


def test_values_keep_their_types_under_a_frozen_header():
    at = datetime(2026, 3, 1, 19, 5, 7, 999_999, ZoneInfo("Asia/Tokyo"))
    row = [1234, -1500, Decimal("3.40"), date(2026, 3, 1), at, True]
    headings = [Heading("Id", is_id=True), *map(Heading, "BCDEF")]
    page = load_workbook(BytesIO(written(Sheet("One", headings, [row], ["Total", -1500]))))["One"]
    _, cells, totals = page.rows
    assert [cell.value for cell in cells] == [
        1234,
        -1500,
        3.4,
        datetime(2026, 3, 1),
        datetime(2026, 3, 1, 19, 5, 7),
        "Yes",
    ]
    assert [cell.number_format for cell in cells[:4]] == ["0", "#,##0", "#,##0.00", "yyyy-mm-dd"]
    assert (page.freeze_panes, totals[1].value, totals[1].font.b, cells[1].font.b) == ("B2", -1500, True, False)


def test_text_stays_text():
    texts = ["=1+1", "+1", "@A1", "#N/A", "007", "2026-03-01", " <b>&amp; ", "a\x00\x1b\r\nb\uffff", "_x0041_", "♠🂡"]
    content = written(Sheet("One", [Heading("=A2")], [[text] for text in texts]), caption="\x07 & <b>")
    cells = load_workbook(BytesIO(content))["One"]["A"]
    assert [(unescape(cell.value), cell.data_type) for cell in cells] == [(text, "s") for text in ["=A2", *texts]]


def test_text_that_a_cell_cannot_hold_is_cut_and_shows_it():
    texts = ["a" * 32_767, "a" * 32_768, "a" + "🂡" * 16_384]
    _, *cells = load_workbook(BytesIO(written(Sheet("One", [Heading("A")], [[text] for text in texts]))))["One"]["A"]
    assert [cell.value for cell in cells] == [texts[0], "a" * 32_766 + "…", "a" + "🂡" * 16_382 + "…"]


def test_the_same_rows_give_the_same_bytes_on_another_day():
    sheet = Sheet("One", [Heading("A")], [[1]])
    with time_machine.travel(datetime(2020, 5, 6, tzinfo=ZoneInfo("UTC"))):
        earlier = written(sheet)
    assert written(sheet) == earlier


def test_memory_does_not_grow_with_the_rows():
    def peak(rows):
        sheet = Sheet("One", [Heading("A")], ([f"{number:0500}"] for number in range(rows)))
        tracemalloc.start()
        try:
            deque(to_xlsx([sheet], "Title"), maxlen=0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(10_000) < peak(1000) + 2**21  # the longer one's text is 5 MB


def test_the_check_lets_through_exactly_what_a_sheet_holds(monkeypatch):
    monkeypatch.setattr(workbooks, "SHEET_ROWS", 5)
    check_length("It", 3, "")
    assert load_workbook(BytesIO(written(Sheet("One", [Heading("A")], [[1]] * 3, [3]))))["One"].max_row == 5
    with pytest.raises(Refused, match="It has up to 4 rows, and a sheet holds only 3"):
        check_length("It", 4, "")
    with pytest.raises(OverflowError):
        written(Sheet("One", [Heading("A")], [[1]] * 4, [4]))
