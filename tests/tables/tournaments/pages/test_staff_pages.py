"""Setting up and running a tournament."""

import re
from datetime import UTC, date, datetime
from html import unescape

import pytest
from dateutil.relativedelta import SU, relativedelta
from django.http import QueryDict
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.room.models import Room
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.pages.forms import SharesField, TournamentForm
from tables.tournaments.pages.structure_forms import StructureForm
from tables.tournaments.rules.levels import MAX_SECONDS, Level
from tests.support.factories import make_player, make_staff, make_tournament, register_players
from tests.support.pages import markup

NEXT_YEAR = timezone.now().year + 1
CLOCKS_GO_FORWARD = date(NEXT_YEAR, 3, 1) + relativedelta(weekday=SU(2))  # in Los Angeles


@pytest.fixture
def floor(db, client):
    client.force_login(make_staff("floor"))
    return client


def as_shown(form):
    """What a browser sends for a form that nobody has touched."""
    return {field.name: "" if field.value() is None else field.value() for field in form}


@pytest.fixture
def typed(db):
    Room.change(time_zone="America/Los_Angeles")
    structure = Structure.objects.create(name="Test", rows=[[25, 50, 600, 0]])
    return as_shown(TournamentForm(None, None)) | {"name": "Friday", "structure": structure.pk}


def test_a_name_is_all_that_a_tournament_needs_and_a_re_post_makes_no_second(floor, typed):
    assert "Friday is open for registration" in floor.post("/tournaments/new/", typed, follow=True).text
    assert "already open for registration" in floor.post("/tournaments/new/", typed).text
    assert Tournament.objects.get().starts_at > timezone.now()
    assert LogEntry.objects.filter(action=Action.TOURNAMENT_CREATED).exclude(actor=None).count() == 1


def test_every_setting_survives_an_edit(floor, typed):
    numbers = {"buy_in": 1500, "fee": 150, "guarantee": 20_000, "late_levels": 3, "re_entries": 1, "rebuys": 2}
    numbers |= {"rebuy_price": 1000, "rebuy_chips": 5000, "add_on_price": 500, "add_on_chips": 7500, "seats": 6}
    typed |= {name: f"{value:,}" for name, value in numbers.items()}
    typed |= {"game": "declare", "shares": "62.5% / 37.5%", "day": date(NEXT_YEAR, 7, 1), "starts_at": "19:30"}
    floor.post("/tournaments/new/", typed)
    saved = Tournament.objects.filter(**numbers, game="declare", starts_at=datetime(NEXT_YEAR, 7, 2, 2, 30, tzinfo=UTC))
    edit = f"{saved.get().get_absolute_url()}edit/"
    form = floor.get(edit).context["form"]
    assert form.unfolded() == {"late": True, "prizes": True, "tables": True}
    floor.post(edit, as_shown(form) | {"name": "Saturday"})
    assert (saved.get().name, saved.get().shares) == ("Saturday", [6250, 3750])
    floor.post(edit, as_shown(form) | {"start": "full"})
    assert Tournament.objects.get().starts_at is None


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"day": CLOCKS_GO_FORWARD, "starts_at": "02:30"}, "starts_at", "There is no 02:30 on that day"),
        ({"day": "0001-01-01"}, "day", "in the past"),
        ({"day": "9999-12-31"}, "day", "two years ahead"),
        ({"starts_at": ""}, "starts_at", "Give the date and time"),
        ({"shares": "50, 30, 15"}, "shares", "add up to 95%"),
        ({"shares": "half"}, "shares", "such as 50, 30, 20"),
        ({"buy_in": "1.000"}, "buy_in", "whole number"),
        ({"buy_in": "9" * 15}, "buy_in", "less than or equal"),
        ({"fee": "10"}, "fee", "A freeroll has no fee"),
        ({"rebuys": "1", "late_levels": "2"}, "rebuy_chips", "how many chips"),
        ({"re_entries": "1"}, "late_levels", "at least one level"),
        ({"min_entries": "300"}, "max_entries", "below the minimum"),
        ({"starting_stack": "10"}, "starting_stack", "must cover an ante"),
    ],
)
def test_bad_settings_are_marked_at_their_field(floor, typed, change, field, message):
    page = floor.post("/tournaments/new/", typed | change)
    assert list(page.context["form"].errors) == [field] and message in page.text
    assert not any(message in fold for fold in re.findall(r'(?s)<details class="panel more">.*?</details>', page.text))
    assert not Tournament.objects.exists()


def test_the_price_is_fixed_once_somebody_has_paid_it(floor):
    register_players(tournament := make_tournament(), 1)
    page = floor.post(f"{tournament.get_absolute_url()}edit/", as_shown(TournamentForm(None, tournament)) | {"fee": 20})
    assert page.context["form"].errors == {"fee": ["This cannot change once a player has registered."]}


def ladder(*rows):
    return {"name": "Deep"} | dict(zip(Level._fields, zip(*rows, strict=True), strict=False))


def test_a_structure_is_typed_in_minutes_and_copied_or_changed(floor):
    floor.post(
        "/tournaments/structures/new/", ladder(("25", "", "2,5", "5"), ("", "", "", ""), ("1,000", "2000", "10", ""))
    )
    deep = Structure.objects.get(name="Deep")
    assert deep.rows == [[25, 25, 150, 300], [1000, 2000, 600, 0]]
    other = ladder(("5", "", "1", ""))
    assert "A structure has that name" in floor.post(f"/tournaments/structures/{deep.pk}/copy/", other).text
    floor.post(f"/tournaments/structures/{deep.pk}/", other)
    assert Structure.objects.get(name="Deep").rows == [[5, 5, 60, 0]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("10", "", "5", ""), "Level 2: the ante falls from 25 to 10."),
        (("50", "", "0", ""), "Level 2 needs a length"),
        (("50", "", "ten", ""), "Type minutes"),
        (("", "50", "5", ""), "Give the level&#x27;s ante"),
    ],
)
def test_a_bad_level_is_marked_on_its_row(floor, row, message):
    page = floor.post("/tournaments/structures/new/", ladder(("25", "", "5", ""), row, ("75", "", "5", "")))
    assert [bool(each.errors) for each in page.context["form"].rows] == [False, True, False]
    assert message in page.text and not Structure.objects.filter(name="Deep").exists()


def test_a_structure_has_one_to_a_hundred_levels(floor):
    assert "at least one level" in floor.post("/tournaments/structures/new/", {"name": "Deep"}).text
    assert "1 to 100 levels" in floor.post("/tournaments/structures/new/", ladder(*[("5", "", "5", "")] * 101)).text


@given(st.integers(1, 10**9), st.integers(1, MAX_SECONDS), st.integers(0, MAX_SECONDS))
def test_a_level_is_read_back_as_it_was_shown(ante, seconds, break_seconds):
    level, data = Level(ante, ante, seconds, break_seconds), QueryDict(mutable=True)
    data.update(as_shown(StructureForm(None, given=[level]).rows[0]))
    assert StructureForm(data).levels() == [level]


@given(st.lists(st.integers(1, 10_000), max_size=20))
def test_shares_are_read_back_as_they_were_shown(shares):
    field = SharesField(required=False)
    assert field.clean(field.prepare_value(shares)) == shares


def test_the_estimate_follows_what_is_typed(floor, typed):
    def estimate(fields):
        return re.findall(r"<dt>(.*?)</dt> ?<dd>(.*?)</dd>", markup(floor.post("/tournaments/estimate/", fields)))

    assert [size for size, _ in estimate(typed | {"max_entries": "20"})] == ["8 entries", "20 entries"]
    assert estimate(typed) != estimate(typed | {"starting_stack": "50,000"})
    assert estimate(ladder(("25", "", "5", ""))) != estimate(ladder(("25", "", "20", "")))
    assert estimate(typed | {"starting_stack": "x"}) == estimate(ladder(("0", "", "5", ""))) == []


def test_the_floor_s_controls(floor, event):
    running = event(4)

    def shown():
        page = floor.get(f"/tournaments/{running.id}/controls/").text
        return unescape(re.search('name="shown" value="([^"]+)"', page)[1])

    before_the_start = shown()
    running.start()

    def control(action, **fields):
        page = floor.post(f"/tournaments/{running.id}/controls/", {"action": action} | fields, follow=True)
        running.wait(0)
        return page.text

    control("pause", why="Fire drill")
    assert running.tournament.status == "paused" and LogEntry.objects.filter(remark__text="Fire drill").exists()
    assert "such as 5 or 4:30" in control("clock", level="2", seconds_left="4:75")
    assert "level must be from 1" in control("clock", level="0", seconds_left="4")
    control("clock", level="2", seconds_left="4:30")
    control("resume")
    assert (running.tournament.level, running.tournament.clock_ends) == (2, running.now + 270)
    assert "No player has that username" in control("remove", player="nobody")
    assert "not in this tournament" in control("remove", player=make_player().username)
    control("remove", player=running.players[0].username.upper())
    assert running.entry(running.players[0]).removed
    assert "form was incomplete" in control("cancel")
    assert "would share its prizes, and not be refunded" in control("cancel", shown=before_the_start)
    assert running.tournament.status == "running"
    assert "What was left of its prizes" in control("cancel", shown=shown())
    assert running.tournament.status == "cancelled"


def test_a_structure_is_deleted_from_its_page_unless_it_is_in_use(floor):
    used = make_tournament(name="Sunday").structure
    spare = Structure.objects.create(name="Spare", rows=used.rows)
    for structure, answer in ((used, "because Sunday uses it"), (spare, "The structure is deleted")):
        page = floor.get(f"/tournaments/structures/{structure.pk}/").text
        assert answer in floor.post(re.search('action="([^"]+/delete/)"', page)[1], follow=True).text
    assert list(Structure.objects.filter(pk__in=[used.pk, spare.pk])) == [used]
