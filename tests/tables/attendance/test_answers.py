"""In, Maybe and Out, and the nudge. Most of it holds alike for a cash game and a tournament."""

from datetime import date, timedelta
from datetime import time as at
from itertools import pairwise, product
from uuid import uuid4

import pytest
from django.contrib.messages import get_messages
from django.test import Client
from django.urls import reverse

from casino.auditlog.models import LogEntry
from casino.core.shown_terms import as_json
from casino.ledger.accounts import wallet_balance
from casino.live import news
from casino.offboarding.account_closing import close_account
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tables.attendance.selectors import Attendance
from tables.schedule.services import dates
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import Payout, Structure, Tournament
from tables.tournaments.services import entering, managing
from tests.support.factories import make_club, make_player, make_staff
from tests.support.pages import markup
from tests.support.pushes import pushed, subscribed
from tests.support.schedules import change_series, fresh, games_of, make_series, told

pytestmark = pytest.mark.usefixtures("time")

FRIDAY = 4


@pytest.fixture
def cash(time):
    return games_of(make_series({"name": "Night", "seats": 3}, weekdays=[FRIDAY]))[0]


@pytest.fixture
def cup(time):
    structure = Structure.objects.create(name="Cup", rows=[[10, 10, 600, 0]])
    setup = {"name": "Night", "structure": structure, "buy_in": 100, "fee": 10, "max_entries": 3}
    published = make_series(setup, "tournament", weekdays=[FRIDAY])
    time.reach(time.now)
    return games_of(published)[0].tournament


@pytest.fixture(params=["cash", "cup"])
def occasion(request):
    return request.getfixturevalue(request.param)


def browser(player):
    client = Client()
    client.force_login(player)
    return client


def post(player, path, **data):
    (message,) = get_messages(browser(player).post(path, data).wsgi_request)
    return message.message


def say(player, occasion, choice, **data):
    shown = as_json(Offer.of(occasion, "entry").terms) if isinstance(occasion, Tournament) else ""
    path = reverse(occasion.answer_route, args=[occasion.pk, choice])
    return post(player, path, **{"key": uuid4().hex, "shown": shown} | data)


def nudge(host, occasion):
    return post(host, reverse(occasion.nudge_route, args=[occasion.pk]))


def lists(occasion):
    found = Attendance(fresh(occasion))
    return {"in": found.coming.first, "maybe": found.maybe.first, "out": found.out.first, "": found.silent.first}


def game_of(occasion):
    return getattr(occasion, "scheduled", occasion)


def test_a_player_has_one_answer_whatever_they_said_before(occasion):
    ann = make_player("Ann", chips=2000)
    choices = [choice for pair in product(["in", "maybe", "out"], repeat=2) for choice in pair]
    for before, choice in pairwise(["", *choices]):
        assert ("already" in say(ann, occasion, choice)) == (choice == before)
        assert {name: names for name, names in lists(occasion).items() if names} == {choice: ["Ann"]}
        assert occasion.answers.count() == (choice != "in")
        marks = [mark for mark in news.find("mine").of([ann.pk])[ann.pk] if mark.startswith(occasion.mark)]
        assert marks == [f"{occasion.mark}-{choice}".removesuffix("-in")]


def test_in_for_a_tournament_pays_the_price_shown_and_out_refunds_it(cup):
    ann, poor = make_player("Ann", chips=500), make_player("Poor")
    page = markup(browser(ann).get("/schedule/"))
    assert ">In for 110<" in page and "Pay 110 from your wallet to enter Night?" in page
    assert say(ann, cup, "in", shown="") == "The form was incomplete. Reload the page."
    managing.change(actor=SYSTEM, tournament_id=cup.pk, buy_in=200)
    assert "The terms have changed" in say(ann, cup, "in")
    assert wallet_balance(ann.pk) == 500

    key = uuid4().hex
    assert "have paid 210 from your wallet" in say(ann, fresh(cup), "in", key=key)
    assert "on its way back" in say(ann, cup, "out")
    assert "out of date" in say(ann, fresh(cup), "in", key=key)
    assert (wallet_balance(ann.pk), Payout.objects.get().amount, Payout.objects.get().fee) == (290, 200, 10)
    say(poor, cup, "maybe")
    say(poor, fresh(cup), "in")
    assert lists(cup) == {"in": [], "maybe": ["Poor"], "out": ["Ann"], "": []}


def test_registering_in_the_lobby_replaces_an_answer_for_good(cup):
    say(ann := make_player("Ann", chips=500), cup, "out")
    entering.register(tournament_id=cup.pk, player_id=ann.pk, key="k")
    entering.unregister(tournament_id=cup.pk, player_id=ann.pk)
    assert lists(cup)[""] == ["Ann"]


def test_answers_outlast_edits_and_a_move_asks_again(occasion):
    players = {choice: make_player(choice.title(), chips=500) for choice in ("in", "maybe", "out")}
    for choice, player in players.items():
        say(player, occasion, choice)
    before, game = lists(occasion), game_of(occasion)
    change_series(game.series, {"name": "Late"}, weekdays=[0, FRIDAY])
    assert len(dates.move(game_id=game.pk, day=date(2031, 3, 8), starts=at(15), actor=SYSTEM).told) == 3
    change_series(game.series, starts=at(20))
    assert lists(occasion) == before
    assert (
        told(players["maybe"])
        == told(players["out"])
        == ["New time: Late on Saturday 8 March at 15:00. Can you come then?"]
    )

    dates.skip(game_id=game.pk, actor=SYSTEM)
    assert say(players["out"], occasion, "maybe").startswith(("This game is off", "This tournament is canceled"))
    dates.restore(game_id=game.pk, actor=SYSTEM)
    refunded = {} if game.series.is_cash else {"in": [], "": ["In"]}
    assert lists(occasion) == before | refunded


def test_one_nudge_reaches_only_those_who_may_play_and_have_not_answered(occasion, time):
    host, later = make_club("Host"), time.now + timedelta(days=1)
    silent, far = make_player("Silent"), make_player("Far", time_zone="Asia/Tokyo")
    spared = [host, make_player(break_until=later), make_player(excluded_until=later), make_player(is_bot=True)]
    spared += [make_player(status=status) for status in Player.Status if status != "active"]
    for choice in ("in", "maybe", "out"):
        spared.append(make_player(chips=500))
        say(spared[-1], occasion, choice)
    for player in (silent, *spared):
        subscribed(player)
    assert lists(occasion)[""] == ["Far", "Host", "Silent"]
    assert [nudge(host, occasion) for _ in range(2)] == [
        "2 players have been nudged.",
        "Night has already had its one nudge.",
    ]
    assert (
        told(silent) == pushed(silent) == ["Can you come to Night on Friday 7 March at 19:00? It needs 2 more players."]
    )
    assert "Saturday 8 March at 09:00" in told(far)[0]
    assert not any("Can you come" in text for each in spared for text in told(each) + pushed(each))
    assert LogEntry.objects.filter(action=f"{occasion.noun}.nudged").count() == 1
    dates.move(game_id=game_of(occasion).pk, day=date(2031, 3, 8), starts=at(15), actor=SYSTEM)
    assert "already" in nudge(host, occasion)


def test_a_nudge_that_would_be_of_no_use_is_not_spent(occasion):
    floor = make_staff("floor")
    make_staff("auditor")
    assert nudge(floor, occasion) == "There is nobody else to nudge."
    for _ in range(3):
        say(make_player(chips=500), occasion, "in")
    late = make_player(chips=500)
    assert nudge(floor, occasion) == "Night is full, so nobody was nudged."
    assert ">Full<" in markup(browser(late).get("/schedule/"))
    assert fresh(occasion).nudged_at is None


def test_someone_on_a_break_can_only_say_out_and_is_in_no_list(occasion, time):
    say(ann := make_player("Ann", chips=500), occasion, "maybe")
    Player.objects.filter(pk=ann.pk).update(break_until=time.now + timedelta(days=1))
    assert say(ann, occasion, "out") == "You said Out to Night."
    assert all("on a break" in say(ann, occasion, choice) for choice in ("in", "maybe"))
    dates.move(game_id=game_of(occasion).pk, day=date(2031, 3, 8), starts=at(15), actor=SYSTEM)
    assert not any(lists(occasion).values()) and not any("New time" in text for text in told(ann))


def test_only_staff_see_who_has_not_answered(occasion):
    say(ann := make_player("Ann"), occasion, "maybe")
    make_player("Silent")
    own, hosts = (browser(each).get(occasion.get_absolute_url()).text for each in (ann, make_staff("floor")))
    assert "Maybe · 1" in own and "Silent" not in own and "Nudge" not in own
    assert "Silent" in hosts and "Nudge them" in hosts


def test_the_newest_notice_of_a_coming_game_takes_answers(occasion, time):
    ann, floor, button = make_player(), make_staff("floor"), f'id="{occasion.mark}-maybe"'
    nudge(floor, occasion)
    answered = browser(ann).post(reverse(occasion.answer_route, args=[occasion.pk, "out"]), {"next": "/notices/"})
    assert answered.url == "/notices/"
    dates.move(game_id=game_of(occasion).pk, day=date(2031, 3, 8), starts=at(15), actor=SYSTEM)
    assert (len(told(ann)), browser(ann).get("/notices/").text.count(button)) == (2, 1)
    dates.skip(game_id=game_of(occasion).pk, actor=SYSTEM)
    assert button not in browser(ann).get("/notices/").text


def test_closing_an_account_deletes_its_answers(occasion):
    say(ann := make_player(), occasion, "maybe")
    close_account(player_id=ann.pk, actor=ann)
    assert not occasion.answers.exists()
