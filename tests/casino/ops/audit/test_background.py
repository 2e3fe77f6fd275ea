from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.db.models import F
from django.utils import timezone

from casino.accounting.rollup.update import update_books
from casino.backoffice.floor.selectors import Books
from casino.core.db import triggers
from casino.ledger.models import Account, Line
from casino.notifications.models import Notice
from casino.ops.audit import background
from casino.ops.audit.models import AuditRun
from gameplay.models import PlayedHand
from tables.models import Sitting
from tests.support.factories import make_player, make_table, seat_players
from tests.support.playing import folding, play


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def spoil_a_line():
    with triggers.lifted(connection):
        Line.objects.filter(pk=Line.objects.last().pk).update(amount=F("amount") + 1)


def spoil_a_balance():
    with triggers.lifted(connection):
        Account.objects.filter(kind="cage").update(balance=F("balance") + 1)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (spoil_a_line, "out of balance by 1"),
        (spoil_a_balance, "accounts add up to 1"),
        (lambda: Sitting.objects.update(stack=99), "has 99 chips"),
    ],
)
def test_the_continuous_check_finds_a_fault_and_tells_the_floor_once(staff_client, spoil, complaint):
    assert Books().verdict == "unchecked"
    background.check()
    assert Books().verdict == "balanced"
    seat_players(make_table(), [100])
    update_books()
    spoil()
    for _ in range(2):
        background.check()
    assert complaint in Notice.objects.get().text
    assert complaint in staff_client.get(Notice.objects.get().link).text
    assert "Failed" in staff_client.get("/floor/").text


def test_a_check_that_has_stopped_is_not_called_balanced(db):
    background.check()
    with later(minutes=3):
        assert Books().verdict == "unchecked"


def test_an_audit_is_asked_for_in_a_request_and_run_on_the_queue(staff_client):
    seat_players(make_table(), [100])
    Sitting.objects.update(stack=99)
    for _ in range(2):
        staff_client.post("/floor/books/audit/")
    assert AuditRun.objects.get().started_at is None
    background.audit_if_due()
    assert "has 99 chips" in staff_client.get("/floor/books/").text
    assert "full audit has failed" in Notice.objects.get().text


def test_the_audit_runs_once_after_each_gaming_day(db):
    make_player(chips=100)
    for days, runs in [(0, 0), (1, 1), (1, 1), (2, 2)]:
        with later(days=days):
            update_books()
            background.audit_if_due()
        assert background.finished().filter(problems=[], entries=1).count() == runs


def test_the_days_audit_replays_new_hands_and_all_are_replayed_on_request_or_after_a_failure(staff):
    def audited(days):
        with later(days=days):
            update_books()
            background.audit_if_due()
        return background.finished().values_list("hands", "problems").first()

    table = make_table()
    seat_players(table, [100] * 3)
    play(table, folding)
    assert audited(days=1) == (1, [])
    PlayedHand.objects.update(deck=b"")
    play(table, folding)
    PlayedHand.objects.filter(number=2).update(ended_at=timezone.now() + timedelta(days=1))
    assert audited(days=2) == (1, [])
    background.ask_for_audit(actor=staff)
    assert audited(days=2) == audited(days=3) == (2, [f"Table {table.pk}, hand 1: No deck was committed to."])


def test_an_audit_whose_process_died_can_be_asked_for_again(staff):
    AuditRun.objects.create(started_at=timezone.now())
    with later(minutes=11):
        background.ask_for_audit(actor=staff)
        background.audit_if_due()
        assert AuditRun.objects.get().finished_at
