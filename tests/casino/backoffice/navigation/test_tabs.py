import re
from html import unescape

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from casino.backoffice.navigation import waiting
from casino.backoffice.navigation.news import waiting_work
from casino.backoffice.navigation.sections import SECTIONS
from casino.players.roles import CAPABILITIES
from casino.room.models import Room
from tests.casino.cashier.cage import adjust, at_work, busy_cage, count
from tests.casino.test_routes import AUDIENCE
from tests.support.factories import make_player, make_staff, make_table
from tests.support.pages import browser_of
from tests.support.playing import disputed_hand

pytestmark = pytest.mark.django_db


def links(client, path, row):
    bar = "".join(re.findall(f'<nav class="{row}".*?</nav>', client.get(path).text, re.DOTALL))
    return re.findall(
        r'<a[^>]*href="(.*?)"(.*?)>(.*?)</a>', re.sub(r"<b[^>]*hidden.*?</b>", "", bar, flags=re.DOTALL), re.DOTALL
    )


def shown(client, path, row="staff-pages"):
    """The current tab has a star."""
    tabs = links(client, path, row)
    return ", ".join(" ".join(strip_tags(text).split()) + "*" * ("aria-current" in rest) for _, rest, text in tabs)


@pytest.mark.parametrize(
    ("role", "sections", "cashiers_pages"),
    [
        ("manager", "Floor, Cashier*, Players, Books, Log, Settings", "Window, Approvals, Shifts, Credit, Settle up"),
        ("floor", "Floor, Cashier*, Players", "Approvals, Shifts"),
        ("cashier", "Cashier*, Players", "Window, Approvals, Shifts, Credit, Settle up"),
        ("auditor", "Floor, Cashier*, Players, Books, Log", "Approvals, Shifts, Credit, Settle up"),
    ],
)
def test_each_role_has_its_sections(role, sections, cashiers_pages):
    client = browser_of(make_staff(role))
    assert shown(client, "/receipts/", "staff-bar") == f"{sections}, Search"
    assert shown(client, "/receipts/") == f"{cashiers_pages}, Receipts*"


def test_a_page_has_a_tab_for_just_those_who_may_open_it():
    for page in (page for section in SECTIONS for page in section.pages):
        offered = {role for role, granted in CAPABILITIES.items() if granted.intersection(page.needs)}
        assert offered == set(AUDIENCE[page.route]), page.route


def test_a_player_has_none():
    assert shown(browser_of(make_player()), "/", "staff-bar") == ""


def test_a_page_further_down_marks_the_tab_that_it_is_under(staff_client):
    table = make_table(private=True)
    under = {
        table.floor_url: "Tables*",
        table.guest_list.get_absolute_url(): "Tables*",
        "/floor/flags/": "Flags*",
        "/players/import/": "Everyone*",
        "/accounting/reports/cash/": "Reports*",
        "/accounting/chart/": "Export*",
        "/integrations/webhooks/": "Webhooks*",
    }
    for path, tab in under.items():
        assert [each for each in shown(staff_client, path).split(", ") if "*" in each] == [tab], path
    assert shown(staff_client, "/") == shown(staff_client, "/log/") == ""


def test_a_club_has_approvals_and_shifts_only_while_something_waits_there(staff_client):
    Room.change(kind="club")
    assert shown(staff_client, "/credit/") == "Window, Credit*, Settle up, Receipts"
    assert "Shifts*" in shown(staff_client, "/shifts/")
    Room.change(kind="staffed")
    adjust(at_work(), make_player(), 5000)
    Room.change(kind="club")
    assert shown(staff_client, "/credit/") == "Window, Approvals 1 waiting, Credit*, Settle up, Receipts"


def test_waiting_work_is_counted_in_one_query_for_those_who_can_do_it(staff, staff_client, django_assert_num_queries):
    busy_cage("Why"), disputed_hand(make_table(), "Why"), make_player(status="pending"), make_player(status="pending")
    cashier, floor, auditor, player = at_work(), make_staff("floor"), make_staff("auditor"), make_player()
    count(cashier.shift, cashier, "500")
    with django_assert_num_queries(1):
        waiting.counts()
    assert shown(staff_client, "/", "staff-bar").startswith("Floor 1 waiting, Cashier 3 waiting, Players 2 waiting, B")
    assert waiting_work([each.pk for each in (cashier, floor, auditor, player)]) == {
        cashier.pk: {"cashier": 1, "shifts": 1},
        floor.pk: {"disputes": 1, "approvals": 1, "shifts": 1, "invitations": 2},
        auditor.pk: {},
    }


def test_the_period_goes_along_among_the_books_and_no_further(staff_client):
    dates = "?since=2026-03-01&until=2026-03-31"
    path = f"{reverse('entries')}{dates}&kind=sale"
    assert {unescape(url).partition("?")[2] for url, *_ in links(staff_client, path, "staff-pages")} == {dates[1:]}
    assert [url for url, *_ in links(staff_client, f"/log/{dates}", "staff-bar") if "?" in url] == []
