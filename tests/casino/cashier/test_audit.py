"""Each tampering is done past the triggers, as whoever runs the database could."""

from datetime import timedelta

import pytest
import time_machine
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from casino.accounting.rollup.update import update_books
from casino.cashier import approvals
from casino.cashier.services import cash_outs
from casino.core.db import sql, triggers
from casino.ops.audit.room import audit
from tests.casino.cashier.cage import adjust, count, reverse, sell

TAMPERINGS = [
    ("UPDATE cashier_receipt SET chips = 90, money = 9000 WHERE number = 1", "Receipt 1 is not what its entry"),
    ("UPDATE cashier_receipt SET player_id = approver_id WHERE number = 4", "Receipt 4 is not what its entry"),
    ("UPDATE cashier_receipt SET money = 1 WHERE number = 1", "not the value of its chips"),
    ("UPDATE cashier_receipt SET tender = 'card' WHERE number = 1", "the cash that it expected"),
    ("DELETE FROM cashier_receipt WHERE number = 1", "has no receipt"),
    ("DELETE FROM cashier_receipt WHERE number = 1", "numbered up to 8, but there are 7"),
    ("UPDATE cashier_receipt SET reverses_id = 1 WHERE number = 3", "does not mirror"),
    ("UPDATE cashier_receipt SET cashier_id = approver_id WHERE number = 4", "breaks the two-person"),
    ("UPDATE cashier_approval SET status = 'pending'", "Request"),
    ("DELETE FROM cashier_approval", "but no request"),
    ("UPDATE cashier_cashout SET chips = 99 WHERE status = 'pending'", "30 chips on hold"),
    ("DELETE FROM cashier_cashout WHERE status = 'pending'", "30 chips on hold"),
    ("UPDATE cashier_cashout SET status = 'declined' WHERE status = 'paid'", "not what its receipts show"),
    ("UPDATE cashier_shift SET counted = expected", "over or short is not what was posted"),
    ("UPDATE cashier_receipt SET money = money - 1 WHERE kind = 'over_short'", "over or short is not what was posted"),
    ("UPDATE cashier_shift SET opening_float = 0", "the cash that it expected"),
    ("DELETE FROM cashier_count WHERE id = (SELECT MIN(id) FROM cashier_count)", "without the counts"),
    ("DELETE FROM ledger_journalposition WHERE number = 2", "missing from the journal"),
    ("UPDATE ledger_journalposition SET day = '2001-01-01' WHERE number = 2", "does not hold the entries"),
    ("UPDATE ledger_closedday SET first_number = 2 WHERE first_number = 1", "does not start where"),
    ("UPDATE accounting_subtotal SET totals = '[]'", "is not what the entries give"),
    ("UPDATE accounting_daymovement SET amount = -amount", "has movements that"),
]


@pytest.fixture
def days_work(cashier, floor, player):
    sell(cashier, player, 100)
    reverse(cashier, sell(cashier, player, 70))
    approvals.approve(approval_id=adjust(cashier, player, 2000).pk, actor=floor)
    paid, _ = (cash_outs.request(player=player, amount=30, key=name) for name in "ab")
    cash_outs.pay(cash_out_id=paid.pk, actor=cashier, tender="cash")
    for counter in (cashier, floor):
        count(cashier.shift, counter, "560")
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        update_books()
    connection.check_constraints()
    assert audit().problems == []


def test_the_audit_catches_each_tampering(days_work):
    for statement, complaint in TAMPERINGS:
        with transaction.atomic():
            with triggers.lifted(connection):
                assert sql.change(statement)
                connection.check_constraints()
            assert complaint in "\n".join(audit().problems), statement
            transaction.set_rollback(True)


def test_the_database_keeps_receipts_counts_and_days(days_work):
    for table in (
        "cashier_receipt",
        "cashier_count",
        "ledger_journalposition",
        "ledger_closedday",
        "accounting_subtotal",
    ):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            sql.change(f"DELETE FROM {table}")
