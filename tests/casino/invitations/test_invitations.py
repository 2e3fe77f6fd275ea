import re
from datetime import datetime, time, timedelta
from html import unescape
from uuid import uuid4

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.invitations import selectors, services
from casino.membership import administration
from casino.membership.administration import set_status
from casino.membership.services import sign_up
from casino.offboarding.account_closing import close_account
from casino.players.actors import SYSTEM
from casino.players.models import Invitation, Player
from casino.room.models import Room
from tables.schedule.models import ScheduledGame
from tables.tournaments.services import managing
from tests.support.factories import PASSWORD, make_club, make_player, make_tournament
from tests.support.forms import Tab
from tests.support.pages import browser_of
from tests.support.queries import statements
from tests.support.racing import race
from tests.support.schedules import games_of, make_series, reserve

pytestmark = pytest.mark.django_db


@pytest.fixture
def host():
    return make_club("TheHost")


def invite(host, **terms):
    return services.invite(actor=host, key=uuid4().hex, **{"note": "", "max_uses": None, "expires_at": None} | terms)


def path(invitation):
    return f"/join/{invitation.token}/"


def join(invitation, username, client=None, password=PASSWORD):
    return (client or Client()).post(path(invitation), {"username": username, "password1": password, "name": "A Name"})


def preview(page):
    return {name: unescape(text) for name, text in re.findall(r'property="og:(\w+)"\s+content="([^"]*)"', page.text)}


def test_a_club_on_one_network_joins_by_one_link_and_lands_at_the_game(host):
    game = make_series().games.get()
    link = invite(host, leads_to=game)
    for number in range(25):
        phone = Client()
        for weak in ("short", "password123"):
            assert join(link, f"guest{number}", phone, weak).status_code == 200
        assert join(link, f"guest{number}", phone).url == game.get_absolute_url()
    assert get_user(phone).username == "guest24"
    assert phone.get(path(link)).url == game.get_absolute_url()
    page = browser_of(host).get(f"/invitations/{link.pk}/").text
    assert "25 signed up" in page and "guest24" in page


def test_the_form_makes_its_link_once_with_the_terms_that_were_typed(host, settings):
    settings.PUBLIC_URL, client = "https://cards.example.org", browser_of(host)
    tab, day = Tab(client, "/invitations/", "note"), timezone.localdate() + timedelta(days=3)
    (address,) = {tab.save(note="Chat", max_uses="1,000", last_day=day, needs_approval="on").url for _ in range(2)}
    link = Invitation.objects.get()
    assert (link.note, link.max_uses, link.needs_approval, link.expires_at.date()) == ("Chat", 1000, True, day)
    assert LogEntry.objects.get().after["max_uses"] == 1000
    assert f"https://cards.example.org{path(link)}" in client.get(address).text
    client.post(f"{address}revoke/")
    assert link.token not in client.get(address).text and "Revoked" in client.get("/invitations/").text
    assert join(link, "late").status_code == 410


def test_a_staffed_room_starts_from_one_person_and_a_week(staff_client):
    make_series()
    Tab(staff_client, "/invitations/", "note").save()
    link = Invitation.objects.get()
    assert (link.max_uses, selectors.leads_to(link)) == (1, None)
    assert timedelta(days=6) < link.expires_at - timezone.now() < timedelta(days=8)


@pytest.mark.parametrize(
    "bad",
    [
        *({"max_uses": each} for each in ("0", "-1", "2.5", "9" * 15)),
        *({"last_day": each} for each in ("2020-01-01", "9999-12-31", "1/2/2030")),
        {"leads_to": "game-999"},
    ],
)
def test_a_bad_term_is_named(staff_client, bad):
    assert list(Tab(staff_client, "/invitations/", "note").save(**bad).context["form"].errors) == list(bad)
    assert not Invitation.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_the_last_place_goes_to_one_person(host):
    link = invite(host, max_uses=2)
    join(link, "first")
    assert race(lambda n: sign_up(username=f"guest{n}", password=PASSWORD, token=link.token)) == 1
    assert link.players.count() == 2 and join(link, "late").status_code == 410


def test_the_page_and_its_preview_say_what_and_when_and_name_nobody(host, client, settings):
    settings.PUBLIC_URL = "https://cards.example.org"
    Room.change(name="Cellar", time_zone="America/New_York")
    game = make_series({"name": 'The "Big" <One>', "ante": 5, "min_buy_in": 200, "max_buy_in": 1000}).games.get()
    reserve(game, 1, name="Reserver")
    link = invite(host, leads_to=game, note="Private note")
    page = client.get(path(link))
    shown = preview(page)
    assert shown["title"] == 'The "Big" <One> at Cellar' and "<One>" not in page.text
    assert re.fullmatch(
        r"\w+ \d+ \w+, 19:00 \(New York time\) · .+ · No limit, ante 5 · Buy-in 200.1,000", shown["description"]
    )
    assert shown["url"] == settings.PUBLIC_URL + path(link)
    assert shown["image"].startswith(f"{settings.PUBLIC_URL}/static/")
    assert not any(private in page.text for private in ("Private note", "TheHost", "Reserver"))
    assert preview(client.get(path(invite(host))))["title"] == "Join Cellar"
    Invitation.objects.update(revoked_at=timezone.now())
    assert "Big" not in client.get(path(link)).text


def test_a_member_signs_in_from_the_link_and_lands_at_the_game_even_when_it_is_used_up(host, client):
    game = make_series().games.get()
    join(link := invite(host, leads_to=game, max_uses=1), "member")
    sign_in = unescape(re.search('href="([^"]+)">Sign in', client.get(path(link)).text)[1])
    page = client.post(sign_in, {"login": "member", "password": PASSWORD}, follow=True)
    assert page.request["PATH_INFO"] == game.get_absolute_url()


def test_a_link_follows_its_series_and_then_leads_to_the_lobby(host):
    first, second, *_ = games_of(make_series(weekdays=[0, 3]))
    link = invite(host, leads_to=first)
    assert selectors.leads_to(link) == first
    ScheduledGame.objects.filter(pk=first.pk).update(status="skipped")
    assert selectors.leads_to(link) == second
    ScheduledGame.objects.update(status="done")
    assert join(link, "guest").url == "/"


def test_a_link_leads_to_a_tournament_until_that_is_over(host, client):
    start = timezone.make_aware(datetime.combine(timezone.localdate() + timedelta(days=2), time(20)))
    tournament = make_tournament(starts_at=start, max_entries=30)
    Tab(browser_of(host), "/invitations/", "note").save()
    link = Invitation.objects.get()
    assert preview(client.get(path(link)))["description"].endswith("Buy-in 100 + 10")
    assert join(link, "guest", client).url == "/accounts/waiting/"
    administration.approve(player_ids=[link.players.get().pk], actor=host)
    assert client.get("/accounts/waiting/").url == tournament.get_absolute_url()
    managing.cancel(tournament_id=tournament.pk, actor=SYSTEM, why="Nobody came")
    assert selectors.leads_to(link) is None


def test_the_host_approves_many_at_once_and_they_go_on_to_the_game(host):
    game = make_series().games.get()
    link, phones = invite(host, leads_to=game, needs_approval=True), [Client() for _ in range(4)]
    for number, phone in enumerate(phones):
        assert join(link, f"guest{number}", phone).url == "/accounts/waiting/"
    assert "on the list" in phones[0].get(path(link), follow=True).text and get_user(phones[0]).is_anonymous
    client, (*_, suspended, declined) = browser_of(host), link.players.order_by("pk")
    tab = Tab(client, f"/invitations/{link.pk}/", "players")
    join(link, "unseen")
    for status in ("active", "suspended"):
        set_status(player_id=suspended.pk, status=status, why="In another tab", actor=host)
    close_account(player_id=declined.pk, actor=host)

    assert "2 people are approved. 2 had already been" in client.get(tab.save().url).text
    assert "They have already been" in client.get(tab.save().url).text
    statuses = link.players.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["active", "active", "suspended", "closed", "pending"]
    assert LogEntry.objects.filter(action=Action.PLAYER_APPROVED).count() == 3
    assert phones[0].get(path(link), follow=True).request["PATH_INFO"] == game.get_absolute_url()
    assert phones[0].get("/accounts/waiting/", follow=True).request["PATH_INFO"] == "/"  # in another tab
    Player.objects.filter(username="guest1").update(password="changed")
    for phone, words in zip([*phones[1:], Client()], ["Sign in again", "", "was declined", ""], strict=True):
        page = phone.get("/accounts/waiting/", follow=True).text
        assert get_user(phone).is_anonymous and words in page and "on the list" not in page
    assert get_user(phones[0]).username == "guest0"


def test_someone_else_can_sign_up_on_an_applicants_phone(host, client):
    join(link := invite(host, needs_approval=True), "first", client)
    client.get("/accounts/login/")
    assert "You are invited" in client.get(path(link)).text


@pytest.mark.parametrize(
    ("terms", "warns"),
    [({}, True), ({"max_uses": 2}, True), ({"max_uses": 1}, False), ({"needs_approval": True}, False)],
)
def test_the_credit_page_warns_of_a_link_that_lets_a_group_straight_in(host, terms, warns):
    invite(host, **terms)
    assert ("without approval" in browser_of(host).get("/credit/").text) == warns


@pytest.mark.parametrize(("sent", "words"), [([], "Tick at least one"), (["x"], "whole number"), (["9" * 30], "less")])
def test_approving_nobody_says_so(staff_client, sent, words):
    assert words in staff_client.post("/invitations/approve/", {"players": sent}, follow=True).text


@pytest.mark.parametrize(("max_uses", "left"), [(1, ""), (None, "For Ann")])
def test_closing_an_account_blanks_only_a_note_that_was_about_them(host, max_uses, left):
    join(link := invite(host, max_uses=max_uses, note="For Ann"), "Ann")
    close_account(player_id=link.players.get().pk, actor=host)
    assert Invitation.objects.get().note == left


def test_the_list_takes_as_many_queries_for_many_links(host, django_assert_num_queries):
    client = browser_of(host)
    join(invite(host, needs_approval=True), "first")
    client.get("/invitations/")
    with statements() as few:
        client.get("/invitations/")
    for _ in range(5):
        make_player(status="pending", invitation=invite(host))
    with django_assert_num_queries(len(few)):
        client.get("/invitations/")
