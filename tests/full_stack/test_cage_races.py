"""Races at the cage and in the journal. Each is forced, and run again with its guard off."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from functools import partial

import pytest
import time_machine
from django.db import connection, transaction
from django.utils import timezone

from casino.accounting.models import Subtotal
from casino.accounting.rollup import closing
from casino.accounting.rollup.update import update_books
from casino.backoffice.configuration import services as room_settings
from casino.cashier import approvals, selectors
from casino.cashier.chip_requests import services as chip_requests
from casino.cashier.models import Approval, Receipt
from casino.cashier.services import adjustments, cash_outs, purchase_limits, receipts, shifts
from casino.cashier.settling import payments
from casino.core.errors import Refused
from casino.ledger import accounts, journal
from casino.ledger import services as ledger
from casino.ledger.models import ClosedDay, Entry, JournalPosition
from casino.membership.self_limits import set_limit
from casino.offboarding import account_closing
from casino.ops.audit.room import audit
from gameplay.history import services as disputes
from gameplay.models import Dispute
from tables.seats import seating
from tests.casino.cashier import cage
from tests.casino.cashier.cage import adjust, at_work, count, redeem, return_cash, reverse, sell
from tests.full_stack.test_races import race  # noqa: F401
from tests.support.factories import make_club, make_player, make_staff, make_table
from tests.support.playing import disputed_hand

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(params=["locked", "unlocked"])
def contest(request, race, monkeypatch):  # noqa: F811
    """With the cage's lock the race ends as `expected` and the books prove. Without it, it ends otherwise."""

    def contest(first, second, *, after, expected):
        if request.param == "unlocked":
            monkeypatch.setattr(receipts, "cage_lock", transaction.atomic)
        outcome = race(first, second, after=after), audit().problems
        assert (outcome == (expected, [])) == (request.param == "locked"), outcome

    return contest


def test_two_approvals_post_once(contest):
    player = make_player()
    asked = adjust(at_work(), player, 5000)
    both = [partial(approvals.approve, approval_id=asked.pk, actor=make_staff("floor")) for _ in range(2)]
    contest(*both, after=(approvals, "_decided"), expected=[None, Refused])
    assert accounts.wallet_balance(player.pk) == 5000


def test_two_answers_to_a_request_for_chips_issue_them_once(contest):
    host, player = make_club(), make_player()
    answer = partial(chip_requests.grant, request_id=cage.ask(player, make_table()).pk)
    both = partial(answer, actor=host, tender="cash"), partial(answer, actor=make_staff(), tender=None)
    contest(*both, after=(chip_requests, "_require_waiting"), expected=[None, Refused])


def test_two_people_compensate_a_dispute_once(contest):
    dispute = Dispute.objects.get(pk=disputed_hand(make_table(), "A misdeal")["dispute_id"])
    disputes.rule(actor=make_staff(), dispute=dispute, verdict="upheld", ruling="It was.")
    dispute.refresh_from_db()
    both = [partial(disputes.compensate, actor=make_staff(), dispute=dispute, chips=each, earlier=0) for each in (5, 7)]
    contest(*both, after=(disputes, "compensation_for"), expected=[None, Refused])
    assert Receipt.objects.filter(kind="compensation").count() == 1


def test_two_reversals_post_once(contest):
    cashier, player = at_work(), make_player(chips=500)
    again = partial(reverse, cashier, sell(cashier, player, 100))
    contest(again, again, after=(adjustments, "_reversed_by"), expected=[None, Refused])
    assert accounts.wallet_balance(player.pk) == 500


def test_the_value_of_a_chip_cannot_change_under_the_first_sale(contest):
    manager, cashier, player = make_staff(), at_work(), make_player()
    revalue = partial(room_settings.change_room, actor=manager, chip_value=5)
    contest(
        revalue, partial(sell, cashier, player, 100), after=(room_settings, "fixed_settings"), expected=[None, None]
    )


def test_two_windows_take_consecutive_numbers(contest):
    cashier = at_work()
    both = partial(sell, cashier, make_player(), 5), partial(adjust, cashier, make_player(), 5)
    contest(*both, after=(receipts, "post"), expected=[None, None])


def test_a_double_click_gets_one_receipt(contest):
    click = partial(sell, at_work(), make_player(), 5, key="k")
    contest(click, click, after=(receipts, "previous_receipt"), expected=[None, None])
    assert Receipt.objects.count() == 1


def test_a_cash_out_is_paid_or_withdrawn_but_not_both(contest):
    player = make_player(chips=100)
    asked, _ = (cash_outs.request(player=player, amount=50, key=key) for key in "ab")
    pay = partial(cash_outs.pay, cash_out_id=asked.pk, actor=at_work(), tender="cash")
    withdraw = partial(cash_outs.withdraw, cash_out_id=asked.pk, player=player)
    contest(pay, withdraw, after=(cash_outs, "_ended"), expected=[None, Refused])


def test_two_draws_cannot_share_one_credit_limit(contest):
    cage.set_limit(make_staff(), player := make_player(), 100)
    cage.draw(player, 1)
    draw = partial(cage.draw, player, 99)
    contest(draw, draw, after=(selectors, "credit_of"), expected=[None, Refused])


def test_the_host_and_the_payee_cannot_both_mark_one_payment(contest):
    host, player = make_club(), make_player(chips=100)
    terms = {"due_id": cage.settle(host).dues.get().pk, "money": Decimal(40), "tender": "cash", "shown": {"paid": 0}}
    both = partial(payments.mark_paid, actor=host, key="a"), partial(payments.mark_received, player=player, key="b")
    contest(*(partial(each, **terms) for each in both), after=(payments, "require_latest"), expected=[None, Refused])


def test_no_sale_slips_into_a_closed_shift(contest):
    cashier, counters = at_work(), [make_staff("floor") for _ in range(2)]
    sale = partial(sell, cashier, make_player(), 5)

    def close():
        for counter in counters:
            count(cashier.shift, counter, "505")

    contest(sale, close, after=(shifts, "require_open_shift"), expected=[None, None])


@pytest.mark.parametrize("redeem_first", [True, False])
def test_the_same_chips_are_not_both_redeemed_and_played(race, redeem_first):  # noqa: F811
    player = make_player(chips=100)
    buy_in = partial(seating.sit, table_id=make_table().pk, player_id=player.pk, seat=1, amount=100, key="k")
    both = [buy_in, partial(redeem, at_work(), player, 100)]
    assert race(*both[:: -1 if redeem_first else 1], after=(ledger, "_lock")) == [None, ledger.NotEnoughChips]
    assert (Receipt.objects.filter(kind="redemption").count(), audit().problems) == (redeem_first, [])


def test_two_sales_do_not_both_use_the_same_allowance(race):  # noqa: F811
    player = make_player()
    set_limit(actor=player, days=1, chips=300)
    both = [partial(sell, at_work(), player, 200) for _ in range(2)]
    assert race(*both, after=(purchase_limits, "check")) == [None, Refused]


def test_the_same_cash_is_not_both_returned_and_paid_out(contest):
    cashier = at_work()
    both = partial(return_cash, cashier, "500"), partial(redeem, cashier, make_player(chips=500), 500)
    contest(*both, after=(shifts, "check_held_in_drawer"), expected=[None, Refused])


def test_no_drawer_closes_over_a_request_being_made(contest):
    cashier = at_work()
    mistake = sell(cashier, make_player(), 5000)
    count(cashier.shift, cashier, "500")
    both = partial(reverse, cashier, mistake), partial(count, cashier.shift, make_staff("floor"), "500")
    contest(*both, after=(shifts, "check_held_in_drawer"), expected=[None, Refused])


@pytest.mark.parametrize("hold_first", [True, False])
def test_the_same_chips_are_not_both_held_and_played(race, hold_first):  # noqa: F811
    player = make_player(chips=2000)
    buy_in = partial(seating.sit, table_id=make_table().pk, player_id=player.pk, seat=1, amount=100, key="k")
    both = [buy_in, partial(adjust, at_work(), player, -2000)]
    assert race(*both[:: -1 if hold_first else 1], after=(ledger, "_lock")) == [None, ledger.NotEnoughChips]
    assert (Approval.objects.count(), audit().problems) == (hold_first, [])


@pytest.mark.parametrize("ask_first", [True, False])
def test_an_account_closes_or_gets_a_request_but_not_both(race, ask_first):  # noqa: F811
    player = make_player()
    accounts.wallet(player.pk)
    ask = partial(adjust, at_work(), player, 5000)
    close = partial(account_closing.close_account, player_id=player.pk, actor=make_staff())
    both, after = (
        ((ask, close), (receipts, "check_may_receive")) if ask_first else ((close, ask), (account_closing, "_forget"))
    )
    assert race(*both, after=after) == [None, Refused]
    assert Approval.objects.count() == ask_first


@contextmanager
def uncommitted_buy_in(player, rolls_back=False):
    posted, released, table = threading.Event(), threading.Event(), make_table()

    def run():
        with transaction.atomic():
            seating.sit(table_id=table.pk, player_id=player.pk, seat=1, amount=100, key="late")
            posted.set()
            released.wait(30)
            transaction.set_rollback(rolls_back)
        connection.close()

    with ThreadPoolExecutor() as threads:
        done = threads.submit(run)
        assert posted.wait(20), done.result()
        try:
            yield
        finally:
            released.set()
    done.result()


@pytest.mark.parametrize("watches_writers", [True, False])
def test_a_late_commit_joins_the_open_day(monkeypatch, watches_writers):
    if not watches_writers:
        monkeypatch.setattr(journal, "WRITERS", "SELECT 1 WHERE false")
    with time_machine.travel(timezone.now()) as clock:
        with uncommitted_buy_in(make_player(chips=100)):
            make_player(chips=7)  # a later id, committed first
            clock.shift(timedelta(days=1))
            update_books()
            closed = list(ClosedDay.objects.values())
        update_books()
    assert list(ClosedDay.objects.values()) == closed
    assert (closed[0]["last_number"], Subtotal.objects.get().number) == (2, 2)
    if watches_writers:
        late = JournalPosition.objects.get(entry__kind="buy_in")
        assert (late.number, late.day, audit().problems) == (3, journal.open_day(), [])
    else:
        assert "missing from the journal" in audit().problems[0]


def test_a_rolled_back_id_is_not_looked_for_for_ever():
    with uncommitted_buy_in(make_player(chips=100), rolls_back=True):
        make_player(chips=7)
        update_books()
    make_player(chips=7)
    update_books()
    assert JournalPosition.objects.get(number=3).settled_id == Entry.objects.latest("pk").pk


def test_a_closing_day_holds_up_no_entry_and_a_second_sweep_waits(race):  # noqa: F811
    player, table = make_player(chips=100), make_table()

    def play_then_sweep():
        seating.sit(table_id=table.pk, player_id=player.pk, seat=1, amount=100, key="k")
        assert not ClosedDay.objects.exists()  # the close has yet to commit
        update_books()

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert race(update_books, play_then_sweep, after=(closing, "record")) == [None, None]
    assert (ClosedDay.objects.count(), JournalPosition.objects.count(), audit().problems) == (1, 2, [])
