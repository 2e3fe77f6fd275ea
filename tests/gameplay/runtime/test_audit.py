"""Tampering as only the database's owner could, with the triggers lifted and then put back."""

import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from msgspec.structs import replace

from casino.core.console import cores
from casino.core.db import triggers
from casino.ledger.accounts import wallet
from casino.ledger.services import transfer
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from gameplay.engine import Call, Fold, Raise
from gameplay.history import audit as hands
from gameplay.models import PlayedHand
from gameplay.runtime.encoding import encode
from tables.models import Table


@pytest.fixture
def table(felt):
    """One hand finished, and another running."""
    table = felt(wallet=100, rake_basis_points=1000, rake_cap=5)
    table.deal()
    table.play(2, Raise(20))
    table.play(3, Call())
    table.play(1, Fold())
    table.play_out()
    table.deal()
    table.play(3, Raise(30))
    connection.check_constraints()
    return table


def test_sound_books_pass_while_a_hand_runs(table, capsys):
    call_command("audit", "--json")
    assert json.loads(capsys.readouterr().out) == {"ok": True, "hands": 1, "entries": 7, "problems": []}


TAMPERING = {
    "UPDATE ledger_account SET balance = balance + 1 WHERE kind = 'wallet'": "shows 101, but its lines add up to 100",
    "UPDATE ledger_line SET amount = amount + 1 WHERE purpose = 'rake'": "out of balance by 1",
    "UPDATE ledger_line SET balance = 7 WHERE purpose = 'rake'": "running balance of rake",
    "UPDATE ledger_line SET purpose = 'play' WHERE purpose = 'ante'": "not what its actions give",
    "DELETE FROM ledger_line WHERE entry_key LIKE 'hand:%'": "has no lines",
    "UPDATE ledger_entry SET kind = 'sale' WHERE kind = 'buy_in'": "in a way that its kind never does",
    "UPDATE tables_sitting SET stack = stack + 1 WHERE seat = 1": "seat 1 has 991 chips, but the books say 990",
    "UPDATE tables_sitting SET ended_at = started_at WHERE seat = 1": "990 chips that are in no seat",
    "UPDATE gameplay_playedhand SET record = REPLACE(record, 'cbr 20', 'cbr 25')": "but its actions give",
    "UPDATE gameplay_playedhand SET deck = ''": "No deck was committed to",
    "UPDATE gameplay_playedhand SET game = 'other'": "Its record is of another game",
    "UPDATE ledger_entry SET table_id = NULL WHERE kind = 'buy_in'": "does not name the table or tournament",
    "UPDATE ledger_entry SET hand_number = 9 WHERE kind = 'hand'": "its entry is not what its actions give",
    "DELETE FROM gameplay_playedhand": "has no record of its hand",
    "UPDATE tables_table SET status = 'frozen'": "is frozen",
}


@pytest.mark.parametrize(("statement", "problem"), TAMPERING.items())
def test_tampering_is_caught(table, statement, problem):
    connection.check_constraints()  # a table with checks pending cannot lose its triggers
    with triggers.lifted(connection), connection.cursor() as cursor:
        cursor.execute(statement)
        connection.check_constraints()
    assert problem in "\n".join(audit().problems)


@pytest.mark.slow
def test_hands_replayed_in_other_processes_are_checked_alike(table, monkeypatch):
    monkeypatch.setattr(hands, "WORTH_SPREADING", 1)
    monkeypatch.setattr(hands, "BATCH", 1)
    monkeypatch.setattr(cores, "AHEAD", 1)
    forged = PlayedHand.objects.get()
    forged.pk, forged.number, forged.deck = None, 9, b""
    forged.save()
    assert audit(every_core=True).problems == [f"{forged}: No deck was committed to."]


def test_a_dropped_trigger_is_caught(table):
    connection.check_constraints()
    with triggers.lifted(connection):
        assert "trigger ledger_line_before_delete is missing" in "\n".join(audit().problems)


def test_a_forged_entry_that_balances_is_caught(table):
    thief, victim = (wallet(table.players[seat].pk) for seat in (1, 2))
    transfer(key="forged", kind="sale", source=victim, target=thief, amount=50, actor=SYSTEM)
    assert "Entry forged moves chips between players outside a hand." in audit().problems


def test_a_hand_that_was_never_posted_is_caught(table):
    played = PlayedHand.objects.get()
    played.pk, played.number = None, 9
    played.save()
    assert audit().problems == [f"Table {played.table_id}, hand 9: its entry is not what its actions give."]


def test_a_chip_slipped_into_a_live_pot_is_caught_and_fails_the_command(table, capsys):
    state = table.state
    state.hand.players[3] = replace(state.hand.players[3], total=41)
    Table.objects.update(state=encode(state))
    with pytest.raises(CommandError) as caught:
        call_command("audit", "--json")
    assert caught.value.returncode == 1
    report = json.loads(capsys.readouterr().out)
    assert not report["ok"]
    assert "pot of hand 2" in report["problems"][0]
