"""Rosters as real sheets total, format and quote them."""

import random
from pathlib import Path

import pytest

from casino.core.errors import Refused
from casino.room.models import Room
from tests.casino.cashier.rosters import edited, plan_of, with_saved_result, with_strings, workbook

pytestmark = pytest.mark.django_db

FILES = Path(__file__).parent / "roster_files"


def plan_of_file(name):
    return plan_of((FILES / name).read_bytes())


def csv(rows, header="username,balance,name,email"):
    return "\n".join([header, *rows.split("/")])


def test_the_sample_files():
    Room.change(chip_value="0.25")
    assert [(row, "a total" in why) for row, why in plan_of_file("total_row.xlsx").errors] == [(4, True)]
    assert [(row, "stray quot" in why) for row, why in plan_of_file("two_stray_quotes.csv").errors] == [(2, True)]
    assert plan_of_file("float_noise.xlsx").chips == 1999
    twice = plan_of_file("same_person_twice.csv")
    assert (twice.chips, twice.errors) == (200, [])
    assert twice.doubts[3] == "Same email address as “ann”, in row 2. Same name as “ann”, in row 2."
    with pytest.raises(Refused, match=r"“Balance \(\$\)” is money"):
        plan_of_file("money_heading.csv")
    with pytest.raises(Refused, match="neither CSV nor xlsx"):
        plan_of_file("accounts.json")


TOTALS = {
    "ann,1500/bo,500/Total,2000": [4],
    "ann,1500/bo,500/Grand Total:,1900": [4],
    "ann,1500/bo,500/,2000": [4],
    "ann,1500/all,1500": [3],
    "ann,1500/bo,500/Kaikki,2000": [4],
    "ann,1500/bo,500//kaikki,2000": [5],
    "ann,1500/bo,500/cy,70/kaikki,2070": [5],
    "ann,1500/bo,500/kaikki,2000": [4],
    "Ann,1500/Bo,500/Kaikki,2000": [4],
    "101,1500/102,500/2,2000": [4],
    "ann,1500/bo,500/cy,0/owed,2000/di,0": [5],
    "owed,2000/ann,1500/bo,500": [2],
    "ann,1500/bo,500/north,2000/owed,2000": [4, 5],
    "Club,2000/ann,1500/bo,500": [2],
    "ann,1500,Ann Lee/bo,500,Bo Day/club,2000": [4],
    "ann,1500,Ann Lee/bo,500,Bo Day/club,2000,the whole lot": [4],
    "ann,1500,Ann Lee/bo,500,Bo Day/Zusammen,2000,Alle Mitglieder": [4],
    "ann,1500,Ann Lee/bo,500,Bo Day/Total,1900,All members": [4],
    "ann,1500,,a@example.com/bo,500,,b@example.com/Club,2000,Riverside Club": [4],
    "ann,1500,,a@example.com/bo,500,,b@example.com/Kaikki,2000,Koko Kerho": [4],
    "ann,10/bo,25/North,35/cy,7/di,9/South,16": [4, 7],
    "ann,10/bo,25/North,35/cy,7/di,9/South,16/Club,51": [4, 7, 8],
    "North,35/ann,10/bo,25/South,16/cy,7/di,9": [2, 5],
    "ann,10/bo,25/Club,150/cy,7/di,9/ed,99": [4],
    "ann,100,Ann/bo,200,Bo/cy,300,Cy/club,600": [5],
}
HONEST = [
    "ann,100/bo,100",
    "ann,100/bo,200/cy,300,,c@example.com",
    "ann,100/bo,200/cy,300/di,400",
    "ann,100,Ann Lee/bo,200,Bo Day/cy,300,Cy Roe/shark9,600,Di Fox",
    "ann,100,Ann Lee/bo,200,Bo Day/suma,300,Suma Rao",
    "ann,1/bo,2/cy,4/di,8/ed,16/Total,31,,total@example.com",
    "ann,100,,a@example.com/bo,200,,b@example.com/cy,300/di,50,,d@example.com",
    "ann,100/totalfish,7/sumo,9/all_in,30",
    "ann,1/bo,2/cy,4/di,8/ed,16/ffox,31,Flo Fox",
    "ann,100,,a@example.com/bo,200,,b@example.com/cy,300,Cy Roe",
    "ann,0/bo,0/cy,0",
]


@pytest.mark.parametrize("rows", TOTALS)
def test_a_total_is_refused_whatever_its_label(rows):
    assert [row for row, why in plan_of(csv(rows)).errors if "total" in why] == TOTALS[rows]


@pytest.mark.parametrize("rows", HONEST)
def test_a_player_whose_balance_equals_a_sum_is_not(rows):
    plan = plan_of(csv(rows))
    assert (len(plan.new), plan.errors) == (rows.count("/") + 1, [])


def test_what_may_be_a_total_or_rounded_is_pointed_out():
    assert "not a total" in plan_of(csv("ann,100/bo,200/cy,300,Cy Roe")).doubts[4]
    assert "not a total" in plan_of(csv("ann,1500/bo,0//kaikki,1500")).doubts[5]
    plan = plan_of(csv("ann,1.2500E+04/bo,1.23E+04"))
    assert ([each.balance for each in plan.new], list(plan.doubts)) == ([12_500, 12_300], [3])


def test_long_rosters_of_round_balances_are_not_refused():
    chance = random.Random(1)
    for _ in range(100):
        rows = "/".join(f"p{n},{chance.choice([0, 100, 200, 300, 500, 1000])}" for n in range(chance.randint(15, 40)))
        assert plan_of(csv(rows)).errors == [], rows


@pytest.mark.parametrize(
    ("formula", "is_total"),
    {
        "=SUM(B2:B3)": True,
        "=$B$2+B3": True,
        "=AVERAGE(B2:B3)": True,
        "=SUBTOTAL(109,Members[balance])": True,
        "=SUM(C4:F4)": False,
        "=B3+100": False,
        "=SUMIF(Log!A:A,A4,Log!B:B)": False,
        "=SUM('Last year'!B2:B3)": False,
        "=VLOOKUP(A4,Log!$A$1:$B$9,2,0)": False,
    }.items(),
)
def test_a_formula_over_its_own_column_is_a_total(formula, is_total):
    book = with_saved_result(workbook([["username", "balance"], ["ann", 7], ["bo", 9], ["cy", formula]]))
    assert [row for row, _ in plan_of(book).errors] == [4] * is_total


@pytest.mark.parametrize(
    "content",
    [
        *(f"username,{heading}\nann,100" for heading in ["Balance $", "Balance (USD)", "US$ balance", "balance_usd"]),
        "username,Opening balance in dollars\nann,100",
        "All amounts in USD\nusername,balance\nann,100",
        ",$\nusername,balance\nann,100",
        "username,balance,Currency\nann,100,USD",
    ],
)
def test_money_that_is_named_outside_the_cell_is_not_taken_for_chips(content):
    assert plan_of(content).chips == 100
    Room.change(currency="GBP")
    with pytest.raises(Refused, match="is money"):
        plan_of(content)
    Room.change(currency="USD", chip_value=5)
    with pytest.raises(Refused, match="is money"):
        plan_of(content)


@pytest.mark.parametrize(
    "content",
    [
        "Friday $5 game\nusername,balance\nann,100",
        "username,Balance ($),Balance (chips)\nann,500,100",
        "username,Chip balance,currency\nann,100,USD",
    ],
)
def test_chips_beside_money_are_chips(content):
    Room.change(chip_value=5)
    assert plan_of(content).chips == 100


@pytest.mark.parametrize(
    ("number_format", "is_money"),
    {
        "[$USD] #,##0": True,
        '#,##0 "kr"': True,
        r"#,##0\ \z\ł": True,
        '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)': True,
        '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)': False,
        "#,##0_€": False,
        '#,##0 "chips"': False,
        "[Red]0.00E+00": False,
    }.items(),
)
def test_a_number_format_may_name_any_currency(number_format, is_money):
    Room.change(chip_value=5)
    plan = plan_of(workbook([["username", "balance"], ["ann", 100]], number_format=number_format))
    assert (plan.chips, ["is money" in why for _, why in plan.errors]) == ((0, [True]) if is_money else (100, []))


@pytest.mark.parametrize(
    "content",
    [
        'username,balance,notes\nann,100,"tall\nbo,200,6 foot 2"\ncy,1,',
        'notes,username,balance\n"tall,ann,100\n6 foot 2",bo,200',
        'username,notes,balance\nann,"tall,100\nbo,6 foot 2",200',
        'username;name;balance\r\nann;"Ann;100\r\nbo;Bo";200',
        workbook([["username", "balance", "name"], ["ann", 100, "Ann\nbo,200,Bo"]]),
    ],
    ids=range(5),
)
def test_rows_between_stray_quotes_are_not_lost(content):
    assert [(row, "stray quot" in why) for row, why in plan_of(content).errors] == [(2, True)]


def test_honest_quotes_are_read():
    plan = plan_of(
        'username,balance,name,address\nann,1,"Lee, Ann ""Ace""","1 High St,\nLeeds, Yorks"\nbo,2,Bo "B" Day,'
    )
    assert ([each.name for each in plan.new], plan.errors) == (['Lee, Ann "Ace"', 'Bo "B" Day'], [])


@pytest.mark.parametrize("content", ['[["username","balance"],\n["ann",1]]', "<table><tr><td>username", "%PDF-1.4"])
def test_another_kind_of_file_is_named(content):
    with pytest.raises(Refused, match="neither CSV nor xlsx"):
        plan_of(content)


BOOK = workbook([["balance", "username"], [100, 7]], number_format="000")


def with_rows(xml):
    return edited(BOOK, "</row></sheetData>", f"</row>{xml}</sheetData>")


def test_a_workbook_reads_as_it_is_shown():
    book = with_rows('<row hidden="1"><c><v>5</v></c><c t="s"><v>1</v></c></row>')
    plan = plan_of(with_strings(book, "<si/><si><r><t>a</t></r><r><t>_x005F_n</t></r><rPh><t>x</t></rPh></si>"))
    assert [(each.username, each.balance) for each in plan.new] == [("007", 100), ("a_n", 5)]
    assert plan.doubts == {3: "The row is hidden in the sheet."}


def row_of(balance, username="<is><t>bo</t></is>", other=""):
    return with_rows(f'<row>{balance}<c t="inlineStr">{username}</c>{other}</row>')


@pytest.mark.parametrize("cell", ["<c><f>2+3</f></c>", '<c t="str"><f>2+3</f></c>', "<c><f>2+3</f><v>0</v></c>"])
def test_a_formula_that_was_never_worked_out_is_no_balance_of_nothing(cell):
    assert [(row, "no saved result" in why) for row, why in plan_of(row_of(cell)).errors] == [(3, True)]


@pytest.mark.parametrize("cell", ["<c><f>2-2</f><v>0</v></c>", '<c t="str"><f>""</f><v></v></c>'])
def test_a_formula_may_work_out_to_nothing(cell):
    plan = plan_of(edited(row_of(cell), ' fullCalcOnLoad="1"', ""))
    assert [each.balance for each in plan.new] == [100, 0]


def written_otherwise():
    """The same two players, as other programs write them."""
    book = row_of("<c><v>5</v></c>")
    noted = edited(book, '</c></row><row r="2"', '</c><c t="str"><v>note</v></c></row><row r="2"')
    prefixed = edited(edited(book, "<c>", '<x:c xmlns:x="x">'), "<v>5</v></c>", '<x:v xmlns:x="x">5</x:v></x:c>')
    strict = "purl.oclc.org/ooxml/officeDocument/relationships"
    no_strings = '<Relationship Id="s" Type="x/sharedStrings" Target="none.xml"/></Relationships>'
    yield from [prefixed, edited(book, "schemas.openxmlformats.org/officeDocument/2006/relationships", strict)]
    yield edited(book, 'Target="/xl/worksheets/sheet', 'Target="Worksheets/Sheet')
    yield edited(book, "</Relationships>", no_strings)
    yield row_of("<c>\n <v>5.0E0</v>\n</c>", "<is>\n <r><rPr><b/></rPr><t>b</t></r>\n <r><t>o_x000D_</t></r></is>")
    for kind, value in [("d", "2027-01-03T10:00:00Z"), ("d", "19:30:00"), ("d", "PT2H"), ("b", "1"), ("e", "#N/A")]:
        yield edited(noted, "</row></sheetData>", f'<c t="{kind}"><v>{value}</v></c></row></sheetData>')


def test_workbooks_of_other_programs_read_the_same():
    for book in written_otherwise():
        assert [(each.username, each.balance) for each in plan_of(book).new] == [("007", 100), ("bo", 5)]


def test_escaped_halves_of_an_emoji_are_joined():
    plan = plan_of(workbook([["username", "balance", "name", "_xD83D_"], ["ann", 1, "Ann _xD83D__xDE00_"]]))
    assert (plan.new[0].name, plan.ignored) == ("Ann 😀", ["\ufffd"])


def test_a_hidden_sheet_of_players_is_named_as_hidden():
    book = workbook([["username"], ["ann"]], [["username"], ["bo"]])
    with pytest.raises(Refused, match=r"Sheet1, Sheet2 \(hidden\)"):
        plan_of(edited(book, 'sheetId="3" state="visible"', 'sheetId="3" state="hidden"'))


def test_what_follows_the_rows_is_not_read():
    merged = '<mergeCell ref="C1:XFD1048576"/>' * 10_000
    assert plan_of(edited(BOOK, "</row></sheetData>", f"</row></sheetData><mergeCells>{merged}</mergeCells>")).chips


PADDED = {
    "over 16,384 cells in row 3": lambda: with_rows(f"<row>{'<c/>' * 10**6}</row>"),
    "over 300,000 empty cells": lambda: with_rows(f"<row>{'<c/>' * 1000}</row>" * 400),
    "entries in xl/styles.xml": lambda: edited(BOOK, "</cellXfs>", "<xf/>" * 400_000 + "</cellXfs>"),
    "entries in xl/strings.xml": lambda: with_strings(BOOK, "<si/>" * 400_000),
    "xl/strings.xml is padded": lambda: with_strings(BOOK, "<si><t>a</t></si>" * 400_000),
    "characters of text": lambda: with_strings(
        with_rows('<row><c t="s"><v>0</v></c></row>' * 1000), f"<si><t>{'a' * 30_000}</t></si>"
    ),
    "too deeply nested": lambda: with_rows("<a>" * 100_000),
    "too long": lambda: with_rows(f'<row spans="{"1" * 2_000_000}"/>'),
    "over 20 sheets": lambda: edited(BOOK, "</sheets>", '<sheet name="a"/>' * 20 + "</sheets>"),
    "over 5,000 parts": lambda: edited(BOOK, "<sheets>", "<sheets>", **{str(n): "" for n in range(5000)}),
    "damaged": lambda: edited(BOOK, "<worksheet ", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet '),
    "Row 2 has over 200,000 characters": lambda: "username\n" + "," * 9_000_000,
    "Row 2 has over 16,384 cells": lambda: "username\n" + "," * 20_000,
    "over 1,100,000 lines": lambda: "username" + "\n" * 9_000_000,
    "over 1,200,000 cells": lambda: "username\n" + ("," * 1000 + "a\n") * 2000,
}


@pytest.mark.parametrize("cause", PADDED)
def test_a_small_file_that_would_take_gigabytes_is_refused(cause):
    with pytest.raises(Refused, match=cause):
        plan_of(PADDED[cause]())
