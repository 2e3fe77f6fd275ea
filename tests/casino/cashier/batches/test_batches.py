import json
import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from casino.auditlog.models import LogEntry
from casino.cashier.batches import services
from casino.cashier.batches.models import Batch
from casino.cashier.models import Receipt
from casino.cashier.services import cash_outs, receipts, sales, shifts
from casino.clock import room_time
from casino.core.errors import NotAllowed, Refused
from casino.ledger.accounts import owed, wallet_balance
from casino.membership.services import invite
from casino.notifications.models import Event, Notice
from casino.players.models import Limit, Player
from casino.room.models import Room
from tables.schedule.models import ScheduledGame
from tables.schedule.services import reservations
from tests.casino.cashier import cage
from tests.support.factories import make_club, make_player, make_staff
from tests.support.pages import browser_of
from tests.support.schedules import make_series, reserve

pytestmark = pytest.mark.django_db


def issue(actor, players, tender="cash", **more):
    terms = {"amount": 400, "key": cage.key()} | more
    batch = services.begin(player_ids=[each.pk for each in players], tender=tender, actor=actor, **terms)
    batch.is_repeat = not services.finish(batch=batch, actor=actor)
    return batch


def left_out(batch):
    return dict(batch.shares.filter(receipt=None).values_list("player__username", "refusal"))


@pytest.mark.parametrize(("tender", "debt"), [("cash", 0), ("", 400)])
def test_each_gets_a_receipt_a_notice_and_a_line_in_the_log_once(monkeypatch, tender, debt):
    monkeypatch.setattr(services, "STEP", 2)
    host = make_club()
    players = [host, *(make_player() for _ in range(4))]
    repeats = [issue(host, players, tender, key="k", past_limit=True).is_repeat for _ in "12"]
    assert repeats == [False, True]
    assert {(wallet_balance(each.pk), owed(each.pk)) for each in players} == {(400, debt)}
    assert list(Receipt.objects.order_by("pk").values_list("number", "player")) == [
        (number, each.pk) for number, each in enumerate(players, 1)
    ]
    assert LogEntry.objects.filter(action__startswith="receipt.").count() == 5
    assert Event.objects.count() == Notice.objects.filter(key__startswith="receipt:").count() == 5
    with pytest.raises(Refused, match="already used"):
        issue(host, players[1:], tender, key="k", past_limit=True)


def test_whoever_a_single_marker_would_refuse_is_left_out():
    host = make_club()
    fine, resting, careful, capped, leaving = players = [make_player(name) for name in "ABCDE"]
    cage.set_limit(host, None, 1000)
    cage.set_limit(host, capped, 399)
    Player.objects.filter(pk=resting.pk).update(break_until=room_time.now() + timedelta(days=1))
    Limit.objects.create(player=careful, days=1, chips=399)
    cash_outs.request(player=leaving, amount=cage.sell(host, leaving, 5).chips, key="k")
    reasons = left_out(issue(host, players, ""))
    expected = {"B": "on a break", "C": "own daily limit", "D": "credit limit of 399", "E": "asked to cash out"}
    assert {name: words in reasons.pop(name) for name, words in expected.items()} == dict.fromkeys(expected, True)
    assert (reasons, owed(fine.pk)) == ({}, 400)
    assert left_out(issue(host, players, "", past_limit=True)).keys() == {"B", "C", "E"}


def test_a_staffed_room_keeps_its_shifts_and_its_second_person():
    ann, manager = make_player("Ann"), cage.at_work("manager", name="Boss")
    with pytest.raises(Refused, match="Open a shift"):
        issue(make_staff(), [ann])
    with pytest.raises(NotAllowed):
        issue(make_staff("floor"), [ann])
    assert not Batch.objects.exists()
    assert left_out(issue(manager, [ann, manager])) == {"Boss": "Somebody else must handle your own wallet."}
    assert shifts.expected_cash(manager.shift) == 500 + Room.current().money(400)
    assert left_out(issue(manager, [ann], "", past_limit=True)) == {"Ann": "This player has no credit limit."}


def test_a_batch_that_was_cut_short_is_finished_from_its_page(monkeypatch):
    host, players, issue_all = make_club(), [make_player() for _ in range(3)], receipts.issue_all

    def dying(postings, **terms):
        if Receipt.objects.exists():
            raise ConnectionError
        issue_all(postings, **terms)

    with monkeypatch.context() as patch:
        patch.setattr(services, "STEP", 2)
        patch.setattr(receipts, "issue_all", dying)
        with pytest.raises(ConnectionError):
            issue(host, players)
    browser, page = browser_of(host), Batch.objects.get().get_absolute_url()
    assert "has not reached 1 of" in browser.get(page).text
    assert "issued to 3 of 3" in browser.post(page, follow=True).text
    assert [wallet_balance(each.pk) for each in players] == [400] * 3


def test_a_batch_that_is_refused_partway_leads_to_its_page_and_not_to_a_new_form(monkeypatch):
    cashier, players = cage.at_work(), [make_player() for _ in range(2)]
    monkeypatch.setattr(services, "STEP", 1)
    monkeypatch.setattr(shifts, "shift_for", Mock(side_effect=[cashier.shift, cashier.shift, Refused("No shift.")]))
    fields = {"key": cage.key(), "amount": "400", "tender": "card", "shown": json.dumps(sales.terms(Room.current()))}
    fields["player_ids"] = [each.pk for each in players]
    page = browser_of(cashier).post(reverse("new_batch"), fields, follow=True).text
    assert "No shift." in page
    assert "has not reached 1 of" in page


def test_a_second_tab_does_not_serve_the_same_players_again():
    host, ann, bo = make_club(), make_player(), make_player()
    browser, page = browser_of(host), reverse("new_batch")

    def send(shown_page, player):
        last_seen = re.search(r'name="last_seen" value="(\d+)"', shown_page.text)[1]
        fields = {"key": cage.key(), "amount": "400", "tender": "card", "player_ids": player.pk, "last_seen": last_seen}
        return browser.post(page, fields | {"shown": json.dumps(sales.terms(Room.current()))})

    old_page = browser.get(page)
    _, _, refused = (send(old_page, player) for player in (ann, bo, ann))
    assert "after this page was opened" in refused.text
    assert (wallet_balance(ann.pk), wallet_balance(bo.pk)) == (400, 400)
    send(refused, ann)
    assert wallet_balance(ann.pk) == 800


def test_the_page_starts_from_what_is_safe():
    host, afternoon, evening = make_club(), *(make_series({"name": name}).games.get() for name in "AB")
    _, (early, late) = reserve(afternoon, 1), (make_player() for _ in "12")
    for player in (early, late):
        reservations.reserve(game_id=evening.pk, player_id=player.pk)
    ScheduledGame.objects.update(starts_at=room_time.now())
    ScheduledGame.objects.filter(pk=afternoon.pk).update(status="done", starts_at=room_time.now() - timedelta(hours=5))
    issue(host, [early])
    browser = browser_of(host)
    page = browser.get(reverse("new_batch")).context
    assert (page["ticked"], page["form"]["past_limit"].value()) == ({late.pk}, True)
    cage.set_limit(host, late, 0)
    assert not browser.get(reverse("new_batch")).context["form"]["past_limit"].value()


def test_only_the_ledger_takes_more_queries_for_more_players():
    host = make_club()

    def queries(count):
        players = [make_player() for _ in range(count)]
        with CaptureQueriesContext(connection) as made:
            issue(host, players)
        return len(made)

    queries(1)
    assert queries(12) - queries(2) == 10 * 4


def test_the_page_ticks_tonights_reservations_or_those_who_joined_by_a_link():
    host, ann, bo = make_club(), make_player(), make_player()
    game, link = make_series().games.get(), invite(note="", key="k", actor=host, max_uses=None)
    reservations.reserve(game_id=game.pk, player_id=ann.pk)
    ScheduledGame.objects.update(starts_at=room_time.now() + timedelta(hours=1))
    Player.objects.filter(pk=bo.pk).update(invitation=link)
    browser, page = browser_of(host), reverse("new_batch")
    queries = ["", f"?who=link-{link.pk}", "?who=members", "?who=game-0"]
    assert [browser.get(page + each).context["ticked"] for each in queries] == [{ann.pk}, {bo.pk}, set(), set()]

    fields = {"key": cage.key(), "amount": "400", "tender": "card", "shown": json.dumps(sales.terms(Room.current()))}
    for bad in ({"player_ids": ""}, {"player_ids": "x"}, {"player_ids": "999999"}, {"player_ids": ann.pk, "amount": 0}):
        refused = browser.post(page, fields | bad)
        assert refused.context["form"].errors
    assert refused.context["ticked"] == {ann.pk}
    assert "issued to 2 of 2" in browser.post(page, fields | {"player_ids": f"{ann.pk} {bo.pk}"}, follow=True).text
