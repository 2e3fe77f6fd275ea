"""The cage's rules hold for a program as they do for a cashier."""

from casino.accounting.rollup.update import update_books
from casino.cashier.models import Approval, Receipt
from casino.cashier.services import cash_outs
from casino.ledger import journal
from casino.membership.self_limits import set_limit, start_break
from tests.casino.accounting.api.calling import problem
from tests.casino.cashier import cage
from tests.support.factories import make_player, make_staff


def test_held_chips_are_shown_and_cannot_be_withdrawn(api):
    player = make_player(chips=5020)
    assert api.post("adjustments/", {"player": player.pk, "amount": -5000, "reason": "A slip"}).status_code == 202
    assert [each["player"] for each in api.all("approvals/")] == [player.pk]
    assert api.all("approvals/", about="drawer") == []
    shown = api.read(f"players/{player.pk}/")
    assert (shown["wallet"], shown["held"], shown["held_money"]) == (5020, 5000, "5000.00")
    withdrawal = {"player": player.pk, "amount": 21, "tender": "card"}
    assert "5,000 are held" in problem(api.post("withdrawals/", withdrawal), 422, "refused")


def test_a_players_limit_caps_deposits(api):
    player = make_player()
    set_limit(actor=player, days=1, chips=300)
    deposit = {"player": player.pk, "amount": 200, "tender": "card"}
    assert api.post("deposits/", deposit).status_code == 201
    assert "can buy 100 more" in problem(api.post("deposits/", deposit), 422, "refused")


def test_an_excluded_player_gets_only_a_named_correction(api):
    player = make_player(chips=10)
    start_break(actor=player, days=183)
    adjustment = {"player": player.pk, "amount": 5, "reason": "Paid for 15"}
    assert "name its receipt" in problem(api.post("adjustments/", adjustment), 422, "refused")
    assert "no table 9" in problem(api.post("adjustments/", adjustment | {"table": 9, "hand": 1}), 422, "refused")
    asked = api.post("adjustments/", adjustment | {"receipt": 1})
    assert (asked.status_code, asked.json()["corrects_receipt"]) == (202, 1)


def test_a_statement_says_that_a_cash_out_was_paid(api):
    player = make_player(chips=10)
    asked = cash_outs.request(player=player, amount=10, key="k")
    cash_outs.pay(cash_out_id=asked.pk, actor=cage.at_work(), tender="cash")
    lines = api.all(f"players/{player.pk}/statement/", since="2000-01-01T00:00:00Z")
    assert [line["cash_out"] for line in lines] == [None, "paid"]


def test_a_shift_shows_its_corrected_float_and_what_undid_its_short(api):
    cashier, floor = cage.at_work(cash="5000"), make_staff("floor")
    cage.approve(cage.correct_float(cashier, "500"), floor)
    for counter in (cashier, floor):
        cage.count(cashier.shift, counter, "490")
    asked = api.post("reversals/", {"receipt": Receipt.objects.get().number, "reason": "Found"}).json()
    assert (asked["player"], asked["shift"], asked["cash"]) == (None, cashier.shift.pk, "10.00")
    undoing = cage.approve(Approval.objects.get(pk=asked["id"]), floor)
    (shift,) = api.all("shifts/")
    assert (shift["opening_float"], shift["over_short"], shift["undone_by"]) == ("500.00", "-10.00", undoing.number)
    assert [each["kind"] for each in api.all("approvals/", about="drawer")] == ["float", "over_short"]
    assert api.all("approvals/") == api.all("approvals/", status="approved") == []
    assert api.read(f"approvals/{asked['id']}/")["receipt"] == undoing.number
    update_books()
    today = dict.fromkeys(["since", "until"], journal.open_day())
    cash = api.read("reports/cash/", **today)
    assert [(row["shift"], row["over_short"]) for row in cash["rows"]] == [(shift["id"], "-10.00"), (None, "10.00")]
    assert cash["totals"]["over_short"] == "0.00"
    rows = api.read("reports/exceptions/", **today)["rows"]
    assert [(row["kind"], row["approver"]) for row in rows] == [
        ("over_short", None),
        ("over_short", floor.pk),
        ("float", floor.pk),
    ]
