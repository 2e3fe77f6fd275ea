from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace
from unittest import mock

import pytest
from django.urls import reverse as address

from casino.accounting.exports import export
from casino.accounting.reports import REPORTS, periods
from casino.cashier import credit
from casino.cashier.services import adjustments, cash_outs, shifts
from casino.cashier.settling import audit, payments, selectors, services, tasks
from casino.cashier.settling.models import Due, Payment, PaymentNote, Settlement
from casino.clock import room_time
from casino.core.errors import NotAllowed, Refused
from casino.core.shown_terms import as_json
from casino.notifications import outbox
from casino.notifications.models import Event, Notice
from casino.offboarding.account_closing import close_account
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tests.casino.accounting.api.calling import Api
from tests.casino.accounting.exports.test_exports import bean_check
from tests.casino.cashier.cage import adjust, at_work, draw, key, redeem, reverse, sell, set_limit, settle, stands
from tests.support.beat import with_work
from tests.support.factories import make_club, make_player, make_table, make_tournament, register_players, seat_players
from tests.support.pages import browser_of

pytestmark = pytest.mark.usefixtures("audited")


@pytest.fixture
def club(db):
    """Each drew 500 chips. Ann is up 300, Bo is down 200 and Cy is down 120, so the room keeps 20."""
    Room.change(chip_value=Decimal("0.25"))
    host = make_club()
    set_limit(host, None, 500)
    people = {name: make_player(name) for name in ("ann", "bo", "cy")}
    for player, result in zip(people.values(), (300, -200, -120), strict=True):
        draw(player, 500)
        adjust(SYSTEM, player, result)
    return SimpleNamespace(host=host, **people)


def lines(settlement):
    return [(str(due.payer or "room"), str(due.payee or "room"), due.left) for due in selectors.dues_of(settlement)]


def due_of(player):
    return selectors.own_dues(player.pk).first()


def mark(actor, due, money, tender="cash", **more):
    return payments.mark_paid(due_id=due.pk, money=Decimal(money), tender=tender, actor=actor, **{"key": key()} | more)


def receive(player, due, money, **more):
    return payments.mark_received(due_id=due.pk, money=Decimal(money), player=player, **{"key": key()} | more)


@pytest.mark.parametrize(
    ("method", "proposed"),
    [
        ("room", [("bo", "room", 200), ("cy", "room", 120), ("room", "ann", 300)]),
        ("players", [("bo", "ann", 200), ("cy", "ann", 100), ("cy", "room", 20)]),
    ],
)
def test_once_all_is_paid_nobody_has_chips_or_debts_and_the_room_has_its_share(club, method, proposed):
    made = settle(club.host, method)
    assert lines(made) == proposed
    assert [stands(each) for each in (club.ann, club.bo, club.cy)] == [(300, 0), (0, 200), (0, 120)]
    for due in made.dues.all():
        mark(club.host, due, Decimal(due.chips) / 4)
    assert {stands(each) for each in (club.ann, club.bo, club.cy)} == {(0, 0)}
    proof = REPORTS["liability-proof"](periods.period()).totals()
    assert [proof[name] for name in ("settled", "sold", "closing", "markers", "difference")] == [20, 0, 0, 0, 0]
    assert REPORTS["cash"](periods.period()).totals()["net"] == Decimal("5.00")
    assert b"Assets:Markers" in b"".join(export("beancount").write())
    with pytest.raises(Refused, match="Nobody owes"):
        settle(club.host)


def test_bean_check_proves_books_that_have_markers(club, tmp_path):
    settle(club.host, "players")
    receive(club.ann, due_of(club.bo), "20")
    adjustments.write_off(player=club.cy, amount=30, reason="Left", key=key(), actor=club.host)
    books = b"".join(export("beancount").write())
    assert b"balance Assets:Markers 52.50 " in books
    checked = bean_check(tmp_path / "books.beancount", books)
    assert (checked.returncode, checked.stderr + checked.stdout) == (0, b"")


def test_every_batch_of_players_is_set_off_and_told(club, monkeypatch):
    monkeypatch.setattr(services, "BATCH", 2)
    settle(club.host)
    assert [stands(each) for each in (club.ann, club.bo, club.cy)] == [(300, 0), (0, 200), (0, 120)]
    assert Notice.objects.filter(text__contains="settled up").count() == 3


def test_a_settlement_that_was_cut_short_finishes_by_itself_once(club, monkeypatch):
    monkeypatch.setattr(services, "BATCH", 2)
    crash = mock.patch.object(outbox, "notify_all", wraps=outbox.notify_all, side_effect=[mock.DEFAULT, OSError])
    with crash, pytest.raises(OSError):
        settle(club.host)
    told = Notice.objects.filter(text__contains="settled up")
    assert (stands(club.bo), stands(club.cy), told.count()) == ((0, 200), (380, 500), 2)
    draw(club.bo, 100)  # for tonight
    for unfinished in (True, False):
        assert ("settling" in with_work()) == unfinished
        tasks.finish_settlement()
        assert (stands(club.bo), stands(club.cy), told.count()) == ((100, 300), (0, 120), 3)


def test_a_debt_that_winnings_have_paid_is_not_asked_for_but_buying_chips_pays_none(club):
    cut_off = room_time.now()
    adjust(SYSTEM, club.bo, 300)
    redeem(club.host, club.bo, 600)
    sell(club.host, club.cy, 200)
    assert lines(settle(club.host, cut_off=cut_off)) == [("cy", "room", 120), ("room", "ann", 300)]


def test_whoever_clears_their_marker_with_chips_is_pointed_out_and_not_reminded(club):
    made = settle(club.host)
    adjust(SYSTEM, club.bo, 200)
    cash_outs.request(player=club.bo, amount=200, key=key())
    assert selectors.changed_since(made) == {club.bo.pk}
    assert "Your marker has been cleared" in browser_of(club.bo).get(address("wallet")).text
    assert "Remind 1 who has not paid" in browser_of(club.host).get(address("settle_up")).text
    services.remind(settlement_id=made.pk, actor=club.host)
    assert [each.player for each in Notice.objects.filter(text__contains="reminder")] == [club.cy]


def test_the_reversal_of_an_earlier_settlements_payment_is_pointed_out(club):
    settle(club.host, "players")
    earlier = receive(club.ann, due_of(club.bo), "10")
    made = settle(club.host)
    reverse(club.host, mark(club.host, due_of(club.cy), "10"))
    assert selectors.changed_since(made) == set()
    reverse(club.host, earlier)
    assert selectors.changed_since(made) == {club.ann.pk, club.bo.pk}


def test_a_settlement_is_made_once_and_only_as_it_was_shown(club):
    cut_off = room_time.now()
    shown = services.propose(cut_off=cut_off, method="room").terms
    first, again = (settle(club.host, cut_off=cut_off, key="k", shown=shown) for _ in "ab")
    assert (again.pk, again.is_repeat) == (first.pk, True)
    with pytest.raises(Refused, match="settled up meanwhile"):
        settle(club.host, cut_off=cut_off, shown=shown)
    for wrong, why in [(cut_off - timedelta(seconds=1), "before that of"), (cut_off + timedelta(days=1), "future")]:
        with pytest.raises(Refused, match=why):
            settle(club.host, cut_off=wrong)
    with pytest.raises(NotAllowed):
        settle(club.ann)


def test_chips_in_play_or_held_at_the_cut_off_stay_out(club):
    [seated] = seat_players(make_table(), [100], wallet=7)
    [entered] = register_players(make_tournament(), 1, wallet=9)
    cash_outs.request(player=entered, amount=4, key=key())
    cut_off = room_time.now()
    adjust(SYSTEM, seated, 1000)
    found = settle(club.host, cut_off=cut_off).positions.filter(player__in=[seated, entered]).order_by("player")
    assert list(found.values_list("chips", "on_tables", "in_tournaments", "held")) == [(7, 100, 0, 0), (5, 0, 110, 4)]


def test_a_wallet_emptied_since_the_cut_off_counts_as_it_stood(club):
    cut_off = room_time.now()
    adjust(SYSTEM, club.ann, -800)
    assert ("room", "ann", 300) in lines(settle(club.host, cut_off=cut_off))


def test_a_part_is_posted_once_and_the_rest_carries_forward(club):
    settle(club.host, "players")
    due, cut_off = due_of(club.bo), room_time.now()
    first, again = (receive(club.ann, due, "20", key="k", shown={"paid": 0}) for _ in "ab")
    assert (again.pk, again.is_repeat, stands(club.ann), stands(club.bo)) == (first.pk, True, (220, 0), (0, 120))
    with pytest.raises(Refused, match=r"US\$30\.00 of this payment is left"):
        mark(club.host, due, "20", shown={"paid": 0})
    with pytest.raises(Refused, match="too much"):
        mark(club.host, due, "30.25")
    with pytest.raises(Refused, match=r"such as US\$10\.00 or US\$10\.25"):
        mark(club.host, due, "10.10")
    with pytest.raises(NotAllowed):
        receive(club.bo, due, "1")
    # The payment came after this cut-off, and is not asked for again.
    assert lines(settle(club.host, cut_off=cut_off)) == [("bo", "room", 120), ("cy", "room", 120), ("room", "ann", 220)]
    with pytest.raises(Refused, match="carried forward"):
        receive(club.ann, due, "1")


def test_money_at_the_cage_counts_before_a_settlement_and_is_pointed_out_after(club):
    cut_off = room_time.now()
    redeem(club.host, club.ann, 600)
    made = settle(club.host, cut_off=cut_off)
    assert ("room", "ann", 200) in lines(made)
    credit.collect(player=club.bo, amount=50, tender="cash", key=key(), actor=club.host)
    assert selectors.changed_since(made) == {club.bo.pk}
    mark(club.host, due_of(club.bo), "50")
    assert stands(club.bo) == (50, 0)


def test_chips_that_the_payee_has_since_lost_go_on_their_marker(club):
    settle(club.host, "players")
    adjust(SYSTEM, club.ann, -250)
    set_limit(club.host, club.ann, 100)
    with pytest.raises(Refused, match=r"only US\$37\.50"):
        receive(club.ann, due_of(club.bo), "50")
    mark(club.host, due_of(club.bo), "50")
    assert (stands(club.ann), stands(club.bo)) == ((0, 150), (0, 0))


def test_a_payment_marked_by_mistake_is_reversed(club):
    settle(club.host, "players")
    reverse(club.host, receive(club.ann, due_of(club.bo), "50"))
    assert (stands(club.ann), stands(club.bo), due_of(club.bo).left) == ((300, 0), (0, 200), 200)
    assert Notice.objects.filter(player=club.bo, text__contains="no longer counts").exists()


def test_nothing_is_posted_to_a_closed_account(club):
    settle(club.host)
    due = due_of(club.bo)
    services.set_note(player=club.bo, text="Bo's bank", actor=club.bo)
    credit.collect(player=club.bo, amount=200, tender="cash", key=key(), actor=club.host)
    close_account(player_id=club.bo.pk, actor=club.bo)
    with pytest.raises(Refused, match="closed"):
        mark(club.host, due, "50")
    assert not PaymentNote.objects.exists()


def test_a_payer_is_warned_that_their_payee_cashed_out_and_the_payee_cannot_leave(club):
    settle(club.host, "players")
    bo, own = browser_of(club.bo), address("own_settlement")
    assert "still due" not in bo.get(own).text
    redeem(club.host, club.ann, 300)
    assert "still due" in bo.get(own).text
    with pytest.raises(Refused, match="Another player is to pay"):
        close_account(player_id=club.ann.pk, actor=club.ann)
    settle(club.host, "players")
    assert close_account(player_id=club.ann.pk, actor=club.ann)


def test_a_staffed_room_keeps_its_shifts_and_its_second_person(club):
    Room.change(kind=Room.Kind.STAFFED, two_person=True)
    cashier = at_work(cash="10")
    adjust(SYSTEM, cashier, 8)
    settle(club.host)
    with pytest.raises(Refused, match="Open a shift"):
        mark(club.host, due_of(club.bo), "50")
    with pytest.raises(Refused, match="your own wallet"):
        mark(cashier, due_of(cashier), "2")
    with pytest.raises(Refused, match="cashier records"):
        receive(club.ann, due_of(club.ann), "1", tender="cash")
    with pytest.raises(Refused, match="does not hold"):
        mark(cashier, due_of(club.ann), "75")
    mark(cashier, due_of(club.bo), "50")
    assert shifts.expected_cash(cashier.shift) == 60
    adjust(SYSTEM, club.ann, -200)
    with pytest.raises(Refused, match=r"only US\$25\.00"):
        mark(cashier, due_of(club.ann), "50")
    settle(club.host, "players")
    with pytest.raises(Refused, match="only its payee"):
        mark(cashier, due_of(club.ann), "1")
    receive(club.ann, due_of(club.ann), "1")


def test_only_those_who_have_yet_to_pay_are_reminded_and_not_twice(club):
    made = settle(club.host)
    mark(club.host, due_of(club.bo), "50")
    assert [services.remind(settlement_id=made.pk, actor=club.host) for _ in "ab"] == [1, 0]
    assert [each.player for each in Notice.objects.filter(text__contains="reminder")] == [club.cy]


def test_the_audit_finds_a_changed_line_or_payment(club):
    settle(club.host, "players")
    due = due_of(club.bo)
    receive(club.ann, due, "50")
    Due.objects.filter(pk=due.pk).update(chips=199, payer=club.cy)
    assert len(list(audit.problems())) == 3
    Due.objects.filter(pk=due.pk).update(chips=200, payer=club.bo)


def test_the_pages_settle_a_week_and_show_each_player_only_their_own(club):
    host, ann, bo = map(browser_of, (club.host, club.ann, club.bo))
    own = address("own_settlement")
    ann.post(own, {"action": "note", "text": "<b>@ann</b> https://pay.example"})
    page = host.get(address("settle_up"), {"method": "players"})
    proposal = page.context["proposal"]
    assert not Settlement.objects.exists()
    form = {"action": "settle", "key": key(), "cut_off": proposal.cut_off.isoformat(), "method": "players"}
    form["shown"] = as_json(proposal.terms)
    assert "Everyone can now see" in host.post(address("settle_up"), form, follow=True).text
    assert "counted once" in host.post(address("settle_up"), form, follow=True).text

    seen = bo.get(own).text
    assert "&lt;b&gt;@ann&lt;/b&gt; https://pay.example" in seen and ">cy<" not in seen and "Mark paid" not in seen
    assert "You have US$50.00 to pay" in bo.get(address("wallet")).text
    form = {"action": "pay", "key": key(), "due_id": due_of(club.bo).pk, "shown": '{"paid": 0}'}
    refused = ann.post(own, form | {"money": "12.3"}).text
    assert "whole number of chips" in refused and 'value="12.3"' in refused
    assert bo.post(own, form | {"money": "50"}).status_code == 403
    assert "US$50.00 is marked as paid" in ann.post(own, form | {"money": "50"}, follow=True).text
    assert (
        "paid in full"
        in host.post(Settlement.objects.get().get_absolute_url(), form | {"key": key(), "money": "50"}).text
    )
    assert Payment.objects.count() == 1
    assert "Settling-up payment" in bo.get(address("wallet"), {"of": "marker"}).text
    assert "owes US$30.00" in host.get(address("settle_up"), {"show": "players", "q": "cy"}).text


def test_the_api_pays_a_marker_first_only_when_asked_to(club):
    api, body = Api(), {"player": club.ann.pk, "amount": 800, "tender": "card"}
    refused = api.post("withdrawals/", body)
    assert (refused.status_code, stands(club.ann)) == (422, (800, 500)) and "owes 500 chips" in refused.json()["detail"]
    assert api.post("withdrawals/", body | {"pay_marker": "true"}).status_code == 400
    paid = api.post("withdrawals/", body | {"pay_marker": True}).json()
    assert (paid["money"], stands(club.ann)) == ("-75.00", (0, 0))


def test_the_api_and_webhooks_tell_of_markers_and_settlements(club):
    made, api = settle(club.host, "players"), Api()
    due = due_of(club.bo)
    receipt = receive(club.ann, due, "20")
    assert api.post("marker-payments/", {"player": club.cy.pk, "amount": 20, "tender": "card"}).status_code == 201
    assert api.post("write-offs/", {"player": club.cy.pk, "amount": 60, "reason": "Left"}).status_code == 201
    assert [(each["owed"], each["credit_limit"]) for each in api.all("markers/")] == [(0, 500), (120, 500), (40, 500)]
    account = api.read(f"markers/{club.bo.pk}/")["account"]
    assert sorted(line["amount"] for line in api.all(f"accounts/{account}/statement/")) == [-500, 80, 300]
    [shown] = api.all("settlements/")
    assert (shown["room_share"], shown["room_share_money"], shown["is_latest"]) == (20, "5.00", True)
    assert [each["amount"] for each in api.all(f"settlements/{made.pk}/positions/")] == [300, -200, -120]
    first, _, last = api.all(f"settlements/{made.pk}/payments/")
    assert (first["paid"], first["receipts"], last["payee"]) == (80, [receipt.number], None)
    assert Event.objects.get(kind="settlement.made").data["payments"] == 3
    assert Event.objects.get(kind="settlement.paid").data == {
        "settlement": made.pk,
        "payment": due.pk,
        "payer": club.bo.pk,
        "payee": club.ann.pk,
        "amount": 80,
        "money": "20.00",
        "left": 120,
        "receipt": receipt.number,
    }
