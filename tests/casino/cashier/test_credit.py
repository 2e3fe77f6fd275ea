from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse as address

from casino.accounting.reports import REPORTS, periods
from casino.cashier import credit, selectors
from casino.cashier.models import Approval, CashOut, Receipt
from casino.cashier.services import adjustments, cash_outs, sales, shifts
from casino.clock import room_time
from casino.core.db import sql
from casino.core.errors import NotAllowed, Refused
from casino.ledger import accounts
from casino.ledger.models import HeldChips
from casino.offboarding.account_closing import close_account
from casino.players.actors import SYSTEM
from casino.players.models import Limit, Player
from casino.room.models import Room
from tests.casino.cashier.cage import approve, draw, key, redeem, reverse, sell, set_limit, stands
from tests.support.factories import make_club, make_player, make_staff
from tests.support.pages import browser_of

pytestmark = pytest.mark.usefixtures("audited")


@pytest.fixture
def manager(db):
    return make_staff("manager")


@pytest.fixture
def debtor(manager, player):
    set_limit(manager, player, 1000)
    draw(player, 300)
    return player


def write_off(actor, player, amount, reason="Moved away"):
    return adjustments.write_off(player=player, amount=amount, reason=reason, key=key(), actor=actor)


def collect(actor, player, amount):
    return credit.collect(player=player, amount=amount, tender="cash", key=key(), actor=actor)


def test_nobody_has_credit_until_it_is_set(player):
    with pytest.raises(Refused, match="no credit"):
        draw(player, 1)


def test_a_player_draws_up_to_the_limit_and_a_repeat_draws_once(debtor):
    first, again = draw(debtor, 700, key="k"), draw(debtor, 700, key="k")
    assert (again.pk, again.is_repeat, stands(debtor)) == (first.pk, True, (1000, 1000))
    with pytest.raises(Refused, match=r"limit of 1,000 chips\. You can draw 0 more"):
        draw(debtor, 1)
    credit.repay(player=debtor, amount=400, key=key())
    assert (stands(debtor), credit.available(debtor)) == ((600, 600), 400)


def test_everyones_limit_covers_newcomers_and_gives_way_to_a_players_own(db):
    host, barred = make_club(), make_player()
    assert set_limit(host, None, 500) is True
    assert set_limit(host, None, 500) is False
    set_limit(host, barred, 0)
    assert [credit.available(each) for each in (make_player(), host, barred)] == [500, 500, 0]
    set_limit(host, barred, None)
    assert credit.available(barred) == 500


def test_a_staffed_room_needs_two_people_for_a_high_limit_or_everyones(manager, cashier, floor, player):
    with pytest.raises(NotAllowed):
        set_limit(cashier, player, 10)
    with pytest.raises(Refused, match="your own wallet"):
        set_limit(manager, manager, 10)
    for whom, chips in [(None, 10), (player, 1001)]:
        waiting = set_limit(manager, whom, chips, key=f"k{chips}")
        assert set_limit(manager, whom, chips, key=f"k{chips}") == waiting
        assert credit.available(player) < chips
        with pytest.raises(Refused, match="your own request"):
            approve(waiting, manager)
        assert b"Approve a credit limit" in browser_of(floor).get(address("approvals")).content
        assert [approve(waiting, floor).is_repeat for _ in "ab"] == [False, True]
        assert credit.available(player) == chips
    assert set_limit(manager, None, 5) is True


def test_removing_a_players_own_limit_is_no_way_round_the_second_person(manager, floor, player):
    set_limit(manager, player, 0)
    approve(set_limit(manager, None, 50_000), floor)
    with pytest.raises(Refused, match="second person"):
        set_limit(manager, player, None)
    approve(set_limit(manager, player, 50_000), floor)
    assert set_limit(manager, player, None) is True
    assert set_limit(manager, None, None) is True


def test_only_a_lone_host_issues_past_a_limit(manager, player):
    terms = {"player": player, "amount": 50, "past_limit": True}
    with pytest.raises(Refused, match="Open a shift"):
        credit.issue(**terms, key=key(), actor=manager)
    shifts.open_shift(actor=manager, opening_float=0, key=key())
    with pytest.raises(Refused, match="no credit limit"):
        credit.issue(**terms, key=key(), actor=manager)
    credit.issue(**terms, key=key(), actor=make_club())
    assert stands(player) == (50, 50)


@pytest.mark.parametrize("field", ["break_until", "excluded_until"])
def test_a_break_or_exclusion_stops_credit_but_not_paying(debtor, cashier, field):
    Player.objects.filter(pk=debtor.pk).update(**{field: room_time.now() + timedelta(days=1)})
    with pytest.raises(Refused, match="until"):
        draw(debtor, 1)
    with pytest.raises(Refused, match="cannot be sold or given"):
        credit.issue(player=debtor, amount=1, key=key(), actor=cashier)
    collect(cashier, debtor, 300)
    assert (stands(debtor), shifts.expected_cash(cashier.shift)) == ((300, 0), 800)


def test_sales_and_credit_share_a_players_own_limit(debtor, cashier):
    Limit.objects.create(player=debtor, days=1, chips=500)
    sell(cashier, debtor, 150)
    credit.repay(player=debtor, amount=300, key=key())
    assert credit.available(debtor) == 50
    with pytest.raises(Refused, match="your own daily limit"):
        draw(debtor, 51)
    with pytest.raises(Refused, match="own daily limit"):
        credit.issue(player=debtor, amount=51, key=key(), actor=cashier)
    with pytest.raises(Refused, match="own daily limit"):
        sell(cashier, debtor, 51)


@pytest.mark.parametrize(("amount", "paid", "left"), [(100, 0, (400, 200)), (300, 0, (200, 0)), (450, 150, (50, 0))])
def test_a_redemption_pays_the_marker_first_once(debtor, cashier, amount, paid, left):
    sell(cashier, debtor, 200)
    first, again = (redeem(cashier, debtor, amount, key="k") for _ in "ab")
    assert (again.pk, again.is_repeat, stands(debtor)) == (first.pk, True, left)
    assert shifts.expected_cash(cashier.shift) == 700 - paid
    with pytest.raises(Refused, match="already used"):
        redeem(cashier, debtor, amount + 1, key="k")


def test_a_refused_redemption_leaves_the_marker_alone(debtor, cashier):
    with pytest.raises(Refused, match="Not enough chips"):
        redeem(cashier, debtor, 301)
    with pytest.raises(Refused, match="now owes 300 chips"):
        redeem(cashier, debtor, 100, shown=sales.terms(Room.current()))
    assert stands(debtor) == (300, 300)


def test_a_request_to_cash_out_pays_the_marker_first_and_stops_credit(debtor, cashier):
    sell(cashier, debtor, 200)
    assert isinstance(cash_outs.request(player=debtor, amount=100, key=key()), Receipt)
    first, again = (cash_outs.request(player=debtor, amount=350, key="k") for _ in "ab")
    assert (first.chips, again.is_repeat, CashOut.objects.count(), stands(debtor)) == (150, True, 1, (50, 0))
    with pytest.raises(Refused, match="asked to cash out"):
        draw(debtor, 1)


def test_a_request_is_not_paid_to_somebody_whose_debt_came_back(debtor, cashier):
    payment = collect(cashier, debtor, 300)
    asked = cash_outs.request(player=debtor, amount=300, key=key())
    reverse(cashier, payment)
    with pytest.raises(Refused, match="now owes 300"):
        cash_outs.pay(cash_out_id=asked.pk, actor=cashier, tender="cash")


def test_a_marker_cannot_be_overpaid(debtor, cashier):
    for pay in (collect, write_off):
        with pytest.raises(Refused, match="300 are owed"):
            pay(cashier, debtor, 301)
    with pytest.raises(IntegrityError), transaction.atomic():
        line = ("k", accounts.marker(debtor.pk).pk, "transfer", 301, 1)
        sql.insert("ledger_line (entry_key, account_id, purpose, amount, balance)", [line])


def test_a_large_write_off_and_its_reversal_wait_and_hold_nothing(debtor, cashier, floor):
    Room.change(approval_threshold=100)
    with pytest.raises(Refused, match="Give a reason"):
        write_off(cashier, debtor, 300, reason=" ")
    waiting = write_off(cashier, debtor, 300)
    assert (type(waiting), stands(debtor)) == (Approval, (300, 300))
    undoing = reverse(cashier, approve(waiting, floor))
    assert (stands(debtor), HeldChips.objects.count()) == ((300, 0), 0)
    approve(undoing, floor)
    assert stands(debtor) == (300, 300)


def test_a_draw_can_be_reversed(debtor, cashier):
    reverse(cashier, debtor.receipts.get())
    assert stands(debtor) == (0, 0)


def test_an_account_that_owes_stays_open_until_the_debt_is_gone(debtor, cashier):
    adjustments.adjust(player=debtor, amount=-300, reason="Lost", key=key(), actor=SYSTEM)
    with pytest.raises(Refused, match="owes 300 chips on a marker"):
        close_account(player_id=debtor.pk, actor=debtor)
    receipt = write_off(cashier, debtor, 300)
    close_account(player_id=debtor.pk, actor=debtor)
    assert selectors.stored_limit(debtor.pk) is None
    with pytest.raises(Refused, match="is closed"):
        reverse(cashier, receipt)


def test_the_reports_prove_credit(debtor, cashier):
    credit.repay(player=debtor, amount=20, key=key())
    collect(cashier, debtor, 100)
    write_off(cashier, debtor, 50)

    def report(slug):
        return REPORTS[slug](periods.period()).data()

    proof = report("liability-proof")["totals"]
    names = ["sold", "on_credit", "settled", "written_off", "closing", "difference", "markers"]
    assert [proof[name] for name in names] == [0, 130, 100, 50, 280, 0, 130]
    forward = report("player-roll-forward")
    for figures in (*forward["rows"], forward["totals"]):
        assert [figures[name] for name in ("on_credit", "closing", "markers")] == [280, 280, 130]
    balances = {row["account"]: row["closing"] for row in report("trial-balance")["rows"] if row["closing"]}
    assert balances == {"cage": -100, "wallet": 280, "marker": -130, "bad_debts": -50}
    assert [(row["kind"], row["reason"]) for row in report("exceptions")["rows"]] == [("write_off", "Moved away")]


def test_the_wallet_page_draws_and_says_what_a_cash_out_did(debtor):
    def post(**data):
        return browser_of(debtor).post(address("wallet"), {"key": key(), **data}, follow=True).content.decode()

    terms = '{"chip_value": "1.00", "currency": "USD"}'
    assert "You drew 200 chips on a marker." in post(action="draw", amount=200, shown=terms)
    assert "You can draw 500 more." in post(action="draw", amount=501, shown=terms)
    assert "You paid 50 chips off" in post(action="repay", amount=50)
    assert "Your marker took 450 chips, which left nothing" in post(amount=450, tender="cash")


def test_the_staffs_pages_set_limits_and_say_what_to_pay(debtor, manager, cashier):
    page = browser_of(manager).post(
        address("marker", args=[debtor.pk]), {"action": "limit", "key": key(), "chips": "200"}, follow=True
    )
    assert "own credit limit is now 200 chips" in page.content.decode()
    assert "over the limit" in browser_of(manager).get(address("markers")).content.decode()
    sell(cashier, debtor, 100)
    form = {"key": key(), "amount": 400, "tender": "cash", "shown": '{"chip_value":"1.00","currency":"USD","owed":300}'}
    page = browser_of(cashier).post(f"{address('cashier_window', args=[debtor.pk])}?to=redeem", form, follow=True)
    assert "The marker took 300 chips. Pay only US$100.00." in page.content.decode()
