import csv
import io
from contextlib import suppress
from datetime import date, timedelta
from zipfile import ZipFile

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from casino.cashier.imports import first_passwords, services
from casino.cashier.imports.reading import amounts, sheets, xlsx_archive
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.offboarding.account_closing import close_account
from casino.players.actors import SYSTEM
from casino.players.models import Player
from casino.room.models import Room
from tables.models import Table
from tests.casino.cashier.cage import redeem
from tests.casino.cashier.rosters import move_in, plan_of, with_saved_result, workbook, zipped
from tests.support.factories import PASSWORD, make_player, make_table, seat_players
from tests.support.fuzzing import garbled

pytestmark = pytest.mark.usefixtures("audited")

CLEAN = "username,email,name,balance\nann,ann@example.com,Ann Ødegård,1500\nbo,,,\n"
PEOPLE = [("ann", "ann@example.com", "Ann Ødegård", 1500), ("bo", "", "", 0)]
HEADER = ["username", "email", "name", "balance"]


SAVED_AS = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "full-width": CLEAN.replace("1500", "\uff11\uff15\uff10\uff10"),
    "scientific": CLEAN.replace("1500", "1.5000E+03"),
    "noisy": CLEAN.replace("1500", "1499.9999999999998"),
    "accounting": CLEAN.replace("1500", '" $1,500.00 "').replace("bo,,,", "bo,,, $-   "),
    "old mac": CLEAN.replace("\n", "\r"),
    "european": "sep=;\n" + CLEAN.replace(",", ";").replace("1500", "1.500,00"),
    "tabs": CLEAN.replace(",", "\t").replace("1500", "1,500"),
    "titled": f"Members,,,\n,,,\n{CLEAN},,,\n\n",
    "typed": 'Balance, Full Name, User name, E-mail, Phone\n"$1,500.00" , Ann  Ødegård, ann , ann@example.com, 5\n,,bo',
    "xlsx": workbook([["Notes"]], [["Members"], [], HEADER, [*PEOPLE[0][:3], 1500.0], ["bo"]]),
    "formula": with_saved_result(workbook([HEADER, [*PEOPLE[0][:3], "=1000+500"], ["bo"]])),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(form):
    read = plan_of(SAVED_AS[form])
    assert ([each[1:] for each in read.new], read.errors, read.digest) == (PEOPLE, [], plan_of(CLEAN).digest)


BAD_ROWS = {
    "thousands or decimals": "username,balance\nann,1.500",
    "could be thousands": "username;balance\nann;1,500",
    "or decimals. Write": 'username,balance\nann,"1500,000"',
    "“1USD500” is not a plain": "username,balance\nann,1USD500",
    "without a heading": "username,balance\nann,1,500",
    "quotation marks": "username,balance,notes\nann,1,500,",
    "not a whole number": "username,balance\nann,10.50",
    "is negative": "username,balance\nann,(20)",
    "“1.2345E+03” is not a whole": "username,balance\nann,1.2345E+03",
    "“1E+999” is over": "username,balance\nann,1E+999",
    "“€5” is not a plain": "username,balance\nann,€5",
    "over the limit": "username,balance\nann,1000000001",
    "like a total": "username,balance\nTotal,5",
    "no username": "username,balance\n,5",
    "is not a name": "username,name,balance\nann,100",
    "letters A to Z": "username\n=1+1",
    "at most 16": f"username\n{'a' * 17}",
    "control character": "username,name\nann,\x1b[32mAnn",
    "valid email": "username,email\nann,ann@",
    "no saved result": workbook([["username", "balance"], ["ann", "=1+1"]]),
    "“2026-01-05": workbook([["username", "balance"], ["ann", date(2026, 1, 5)]]),
    "“1.234” is not a whole": workbook([["username", "balance"], ["ann", 1.234]]),
    "is a date": workbook([["username"], [date(2026, 3, 1)]]),
}


@pytest.mark.parametrize("complaint", BAD_ROWS)
def test_a_bad_row_is_named(complaint):
    [(row, error)] = plan_of(BAD_ROWS[complaint]).errors
    assert row == 2 and complaint in error


BAD_FILES = {
    "No header": lambda: "ann,5",
    "no players": lambda: "username\n",
    "CSV UTF-8": lambda: CLEAN.encode("cp1252"),
    "neither UTF-8": lambda: CLEAN.encode("utf-16-le"),
    "not known: chips": lambda: "username,chips\nann,5",
    "Two columns": lambda: "username,balance,Balance\nann,1,2",
    "stray quotation": lambda: 'username,name\nann,"Ann\nbo,Bo',
    "damaged": lambda: SAVED_AS["xlsx"][:-40],
    "not an xlsx": lambda: zipped(content="x"),
    "More than one sheet": lambda: workbook([HEADER], [HEADER]),
    "over 10 MB": lambda: b"a" * (sheets.MAX_BYTES + 1),
    "over 100,000 rows": lambda: "username\n" + "a\n" * 100_001,
    "unpacks to over": lambda: zipped(bomb=bytes(xlsx_archive.MAX_UNPACKED + 1)),
}


@pytest.mark.parametrize("complaint", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(complaint):
    with pytest.raises(Refused, match=complaint):
        plan_of(BAD_FILES[complaint]())


SPELLINGS = [("", ""), (",", ""), (" ", ""), ("'", ""), ("", ".00"), (",", ".00"), (".", ",00"), ("\u202f", ",0")]


@given(st.integers(0, 10**9) | st.integers(1, 999).map(lambda thousands: thousands * 1000))
def test_an_amount_reads_the_same_however_it_is_spelled(chips):
    for group, ending in SPELLINGS:
        assert amounts.chips_in(f"{chips:,}".replace(",", group) + ending, room=Room(), delimiter=",") == chips


def test_money_is_not_taken_for_chips():
    Room.change(chip_value=5)
    assert "is money" in plan_of("username,balance\nann,$50").errors[0][1]


@pytest.mark.parametrize("balance", [1500, "=1000+500"])
@pytest.mark.parametrize(
    ("number_format", "is_money"), [('"$"#,##0.00', True), ("#,##0 [$€-407]", True), ("[$-409]#,##0", False)]
)
def test_nor_is_a_cell_that_is_shown_as_money(balance, number_format, is_money):
    book = with_saved_result(workbook([["username", "balance"], ["ann", balance]], number_format=number_format))
    assert plan_of(book).chips == 1500
    Room.change(chip_value=5)
    assert ["is money" in error for _, error in plan_of(book).errors] == [True] * is_money


SHEET = "xl/worksheets/sheet2.xml"
PARTS = {name: book.read(name) for book in [ZipFile(io.BytesIO(SAVED_AS["formula"]))] for name in book.namelist()}


def test_a_damaged_file_is_refused_or_gives_players_that_can_be_saved():
    @given(garbled(SAVED_AS["typed"]) | garbled(PARTS[SHEET].decode()).map(lambda xml: zipped(**PARTS | {SHEET: xml})))
    def read(content):
        with suppress(Refused):
            for each in plan_of(content).new:
                Player(username=each.username, email=each.email, name=each.name).clean_fields(["password"])
                assert type(each.balance) is int and each.balance >= 0

    read()


def test_a_long_list_waits_until_an_embedded_room_has_no_game(settings, monkeypatch):
    settings.EMBEDDED = True
    monkeypatch.setattr(services, "MOST_DURING_PLAY", 1)
    seat_players(make_table(), [500])
    with pytest.raises(Refused, match="stop every table"):
        move_in(CLEAN)
    assert move_in("username\ncy").players == 1
    Table.objects.update(due_at=None)
    assert move_in(CLEAN).players == 2


def test_one_bad_row_adds_nobody(tmp_path):
    make_player("Cy")
    (file := tmp_path / "club.csv").write_text(f"{CLEAN}ANN,,,1\ncy,,,7\n")
    with pytest.raises(CommandError, match=r"(?s)Row 4: .* also in row 2.*Row 5: .*already has an account"):
        call_command("import_players", file)
    assert Player.objects.count() == 1


def test_a_name_taken_since_the_preview_adds_nobody(monkeypatch):
    monkeypatch.setattr(services, "BATCH", 1)
    previewed = plan_of(CLEAN)
    make_player("BO")
    with pytest.raises(Refused, match="just been taken"):
        services.carry_out(previewed, actor=SYSTEM)
    assert Player.objects.count() == 1


def test_the_same_players_are_never_added_twice(tmp_path, staff, capsys):
    (file := tmp_path / "club.csv").write_text(CLEAN)
    call_command("import_players", file, "--dry-run")
    assert "Would add 2 players with 1,500 chips." in capsys.readouterr().out
    assert Player.objects.count() == 1
    call_command("import_players", file)
    ann = Player.objects.get(username="ann")
    assert wallet_balance(ann.pk) == 1500
    redeem(SYSTEM, ann, 1500)
    assert move_in(f"{CLEAN}cy,,,7").players == 1
    assert "was imported with 1,500" in plan_of(CLEAN.replace("1500", "1600")).errors[0][1]
    close_account(player_id=ann.pk, actor=staff)
    assert move_in(SAVED_AS["xlsx"]) is None


def test_the_page_imports_only_what_it_previewed(staff_client):
    def send(content, digest=""):
        return staff_client.post(
            "/players/import/", {"file": SimpleUploadedFile("a.csv", content.encode()), "digest": digest}
        )

    digest = send(CLEAN).context["plan"].digest
    assert "9,999" in send(CLEAN.replace("1500", "9999"), digest).text
    assert Player.objects.count() == 1
    assert send(CLEAN, digest).status_code == 302
    assert Player.objects.count() == 3


def test_a_link_sets_a_first_password_once(staff_client, client):
    move_in("username,name\nann,=HYPERLINK(a)")
    [row] = csv.DictReader(io.StringIO(staff_client.post("/players/import/links/").content.decode("utf-8-sig")))
    assert row["name"] == "'=HYPERLINK(a)"
    with time_machine.travel(timezone.now() + first_passwords.LINK_LIFE + timedelta(minutes=1)):
        assert "no longer works" in client.get(row["link"]).text
    form = client.get(row["link"], follow=True)
    assert "Choose your password" in form.text
    saved = client.post(form.request["PATH_INFO"], {"password1": PASSWORD, "password2": PASSWORD}, follow=True)
    assert "Your password is saved." in saved.text
    assert Player.objects.get(username="ann").check_password(PASSWORD)
    assert "no longer works" in client.get(row["link"]).text
