"""An opening balance is issued once, and an exclusion outlives its account."""

from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from casino.cashier.models import ImportedPlayer
from casino.core.errors import Refused
from casino.membership import exclusions, services
from casino.membership.administration import set_details
from casino.membership.self_limits import start_break
from casino.offboarding.account_closing import close_account
from casino.players.actors import SYSTEM
from casino.players.models import ExcludedDetail, Player
from casino.room.models import Room
from tests.casino.accounting.api.calling import Api, problem
from tests.casino.cashier.cage import redeem
from tests.casino.cashier.rosters import move_in, plan_of
from tests.support.factories import PASSWORD, make_player
from tests.support.installation import Installation

pytestmark = pytest.mark.usefixtures("audited")

HEADER = "username,email,name,balance\n"
CLUB = f"{HEADER}ann,ann@example.com,Ann Léa,3000\nbo,,,500\n"


@pytest.fixture
def ann():
    move_in(CLUB)
    return Player.objects.get(username="ann")


@pytest.fixture
def close(staff):
    def close(player):
        redeem(SYSTEM, player, 3000)
        close_account(player_id=player.pk, actor=staff)

    return close


@pytest.fixture
def excluded(ann, close):
    start_break(actor=ann, days=183)
    set_details(player_id=ann.pk, actor=ann, email="later@example.com")
    close(ann)


def left_out(content):
    return {row.person.username: row.left_out for row in plan_of(content).known}


@pytest.mark.parametrize("days", [None, 183])
def test_a_closed_account_does_not_come_back(ann, close, days, settings):
    if days:
        start_break(actor=ann, days=days)
    close(ann)
    settings.SECRET_KEY = "another"
    assert left_out(f"{CLUB}cy,,,7") == {"ann": "already imported, and since closed", "bo": "already here"}
    assert move_in(f"{CLUB}cy,,,7").chips == 7
    assert move_in(CLUB.replace("ann,", "annie,")) is None
    assert "has closed the account" in plan_of(CLUB.replace("3000", "3100")).errors[0][1]


def test_a_new_username_gets_no_second_balance(ann):
    assert left_out(CLUB.replace("ann,", "annie,"))["annie"] == "already here, under another username"
    Player.objects.filter(username="bo").update(username="bob")
    assert move_in(f"{CLUB}cy,,,7").chips == 7


def test_a_relative_at_the_same_address_is_pointed_out(ann):
    plan = plan_of(f"{HEADER}tom,ann@example.com,Tom Léa,3000")
    assert (plan.chips, plan.doubts) == (3000, {2: "Same email address as “ann”, who is already here."})


def upgrade():
    """As from 0.1.0, which kept no record of whom it imported."""
    ImportedPlayer.objects.all().delete()
    import_module("casino.cashier.migrations.0006_earlier_imports").record_those_imported(apps, None)


def test_those_imported_before_the_upgrade_are_remembered(ann, close):
    move_in(f"{HEADER}di,,,0")
    make_player("ed")
    before = set(ImportedPlayer.objects.values_list())
    upgrade()
    assert set(ImportedPlayer.objects.values_list()) == before
    close(ann)
    assert move_in(f"{CLUB}cy,,,7").chips == 7


def test_one_closed_before_the_upgrade_is_known_by_its_balance(ann, close):
    close(ann)
    upgrade()
    assert [(row, "this may be it" in why) for row, why in plan_of(f"{CLUB}cy,,,7").errors] == [(2, True)]
    assert "this may be it" in plan_of(f"{HEADER}cy,,,3000").doubts[2]


@pytest.mark.parametrize(
    "details",
    [{"username": "ANN"}, {"email": "Ann+2@example.com"}, {"email": "later@example.com"}, {"name": "lea, ann"}],
)
def test_an_exclusion_holds_against_every_way_in_until_it_ends(excluded, staff, details, settings):
    settings.SECRET_KEY, details = "another", {"username": "new", "email": "new@example.com", "name": "New"} | details
    Room.change(signup=Room.Signup.OPEN)
    row = HEADER + '{username},{email},"{name}",0'.format(**details)
    assert not plan_of(row).new
    for token in (None, services.invite(note="", key="a", actor=staff).token):
        with pytest.raises(Refused, match="cannot be used here"):
            services.sign_up(**details, password=PASSWORD, token=token)
    assert "self-excluded" in problem(Api(actor=staff).post("players/", details), 422, "refused")
    with time_machine.travel(timezone.now() + timedelta(days=184)):
        assert services.sign_up(**details, password=PASSWORD, token=None).pk


def test_nor_can_another_account_take_the_details_later(excluded, client):
    client.force_login(other := make_player("other"))
    assert "cannot be used here" in client.post("/accounts/details/", {"email": "ann@example.com"}).text
    other.refresh_from_db()
    assert other.email != "ann@example.com"


def test_it_holds_while_the_account_is_open(ann):
    start_break(actor=ann, days=183)
    with pytest.raises(Refused, match="self-excluded"):
        services.create_player(username="new", email=ann.email, actor=SYSTEM)
    for name in ("Ann Other", ann.name):
        set_details(player_id=ann.pk, actor=ann, name=name)


def test_the_hashes_go_after_the_exclusion(excluded):
    exclusions.forget_ended()
    assert ExcludedDetail.objects.count() == 4
    with time_machine.travel(timezone.now() + timedelta(days=184) + exclusions.KEPT_AFTER):
        exclusions.forget_ended()
    assert not ExcludedDetail.objects.exists()


LONG = CLUB + "".join(f"p{n},,,1\n" for n in range(150)) + "last,ann@example.com,,1"


def test_the_preview_shows_every_row_with_the_doubtful_first(ann, staff_client):
    pages = [
        staff_client.post("/players/import/", {"file": SimpleUploadedFile("a", LONG.encode()), "page": n})
        for n in (1, 2)
    ]
    shown = [row.person.username for page in pages for row in page.context["page"]]
    assert shown == ["last", *(f"p{n}" for n in range(150)), "ann", "bo"]
    assert "Same email address" in pages[0].text and "already here." in pages[1].text


def test_so_does_the_command(ann, tmp_path, capsys):
    (file := tmp_path / "club.csv").write_text(LONG, encoding="utf-8")
    call_command("import_players", file, "--dry-run")
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 154 and "Check row 154: Same email" in lines[0] and lines[-2].endswith("(already here)")


@pytest.mark.slow
def test_a_terminal_that_cannot_show_a_name_does_not_stop_the_command(tmp_path):
    (file := tmp_path / "club.csv").write_text("username,name\nzoe,Zoë", encoding="utf-8")
    room = Installation(tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").migrated()
    assert "Zo\\xeb\nAdded 1 player" in room.manage("import_players", file)
