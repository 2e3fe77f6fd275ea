import json
from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from casino.cashier.chip_requests import news
from casino.cashier.chip_requests.models import ChipRequest
from casino.clock import room_time
from tables.tournaments.books.offers import Offer
from tests.casino.cashier import cage
from tests.support.factories import make_club, make_player, make_table, make_tournament
from tests.support.pages import browser_of

pytestmark = pytest.mark.django_db


def post(person, name, pk, **fields):
    return browser_of(person).post(reverse(name, args=[pk]), fields, headers={"accept": "application/json"}).json()


def from_the_dialog(player, table):
    means = browser_of(player).get(reverse("table_chips", args=[table.pk])).json()
    terms = {"shown": json.dumps(table.terms), "value": json.dumps(means["value"])}
    return {"action": "ask", "key": means["key"], "seat": 1, "amount": 400, "chips": 400} | terms


def test_asking_answering_and_canceling_may_each_be_sent_twice():
    host, table, ann, bo = make_club(), make_table(), make_player("Ann"), make_player()
    for player in (ann, bo):
        fields = from_the_dialog(player, table)
        assert [post(player, "table_chips", table.pk, **fields)["refused"] for _ in "12"] == [False, False]
    anns, bos = ChipRequest.objects.order_by("pk")

    first, again = (post(host, "answer_chip_request", anns.pk, answer="card", shown=fields["value"]) for _ in "12")
    assert first["message"] == "Ann got 400 chips for card, on receipt 1, and was seated."
    assert again["message"].startswith("You had already answered.")
    canceled = [post(bo, "withdraw_chip_request", bos.pk)["message"] for _ in "12"]
    assert canceled == ["Your request is canceled.", "Your request was already canceled."]
    assert post(host, "answer_chip_request", bos.pk, answer="cash", shown=fields["value"])["refused"]


@pytest.mark.parametrize(
    "bad",
    [
        {"chips": -1},
        {"chips": 10**30},
        {"amount": 10**30},
        {"seat": 10**30},
        {"shown": "{}"},
        {"value": "{}"},
        {"key": ""},
    ],
)
@pytest.mark.parametrize("action", ["ask", "draw"])
def test_bad_input_is_refused(bad, action):
    table, ann = make_table(), make_player()
    cage.set_limit(make_club(), None, 1000)
    assert post(ann, "table_chips", table.pk, **from_the_dialog(ann, table) | bad | {"action": action})["refused"]
    assert not (ChipRequest.objects.exists() or ann.receipts.exists())


@pytest.mark.parametrize("bad", [{"seat": 10**30}, {"amount": 900, "chips": 900}])
@pytest.mark.parametrize("action", ["ask", "draw"])
def test_chips_for_an_entry_are_for_its_price_and_no_seat(bad, action):
    tournament, ann = make_tournament(), make_player()
    cage.set_limit(make_club(), None, 1000)
    fields = from_the_dialog(ann, make_table()) | {"action": action, "seat": "", "amount": 110, "chips": 110}
    fields["shown"] = json.dumps(Offer.of(tournament, "entry").terms)
    assert post(ann, "entry_chips", tournament.pk, **fields | bad)["refused"]
    assert not post(ann, "entry_chips", tournament.pk, **fields)["refused"]


@pytest.mark.parametrize(("route", "action"), [("answer_tournament", "in"), ("tournament_action", "register")])
def test_an_entrant_who_lacks_only_chips_is_led_to_them(route, action):
    tournament = make_tournament(starts_at=room_time.now() + timedelta(days=1))
    fields = {"key": cage.key(), "shown": json.dumps(Offer.of(tournament, "entry").terms)}

    def page_after(player):
        return browser_of(player).post(reverse(route, args=[tournament.pk, action]), fields, follow=True).text

    assert "Ask the cashier for 10" in page_after(make_player(chips=100))
    assert "You are on a break" in page_after(make_player(break_until=room_time.now() + timedelta(days=1)))
    paid_up = make_player(chips=110)
    assert ["Not enough" in page_after(paid_up) for _ in "12"] == [False, False]
    assert tournament.entries.get().player == paid_up


def test_the_prompts_keep_a_name_as_text():
    host, ann = make_club(), make_player()
    cage.ask(ann, make_table(name="<i>Main</i>"))
    prompt = render_to_string("chip_requests/prompt.html", {"chip_requests": news.to_answer([host.pk])[host.pk]})
    own = render_to_string("chip_requests/own.html", {"own_chip_request": news.own_request([ann.pk])[ann.pk]})
    assert "&lt;i&gt;Main" in prompt
    assert "&lt;i&gt;Main" in own
