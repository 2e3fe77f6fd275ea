"""Tampering as only the database's owner could."""

import pytest
from django.db import connection

from casino.ledger import accounts
from casino.ledger.services import transfer
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM

TAMPERING = {
    "UPDATE tournaments_tournament SET collected = 601": "have paid 600 chips into its pool",
    "UPDATE tournaments_tournament SET guarantee = 1001": "disagree about overlay",
    "UPDATE tournaments_tournament SET final_prizes = '[1000]'": "not its payout table's shares",
    "UPDATE tournaments_tournament SET chips = 1": "hold 6,000 chips, and should hold 1",
    "UPDATE tournaments_purchase SET fee = 0": "disagree about entry:",
    "UPDATE tournaments_purchase SET chips = 999": "+1 chips besides those bought",
    "UPDATE tournaments_payout SET amount = amount + 1": "has not been given the 100 chips",
    "UPDATE tournaments_payout SET paid_at = NULL": "disagree about payout:",
    "DELETE FROM tournaments_payout": "has not been given the 100 chips",
    "UPDATE tournaments_tournamententry SET place = 4 WHERE place = 5": "place 4 is given where place 5 should be",
    "UPDATE tournaments_tournamententry SET place = NULL WHERE place = 6": "neither placed nor counted",
    "UPDATE tables_sitting SET stack = stack + 1 WHERE ended_at IS NULL": "+1 chips unexplained",
    "UPDATE tables_sitting SET stack = stack + 1, brought = brought + 1": "besides those bought",
    "UPDATE tables_sitting SET ended_at = started_at": "not exactly those playing",
    "UPDATE gameplay_playedhand SET record = REPLACE(record, 'cbr 990', 'cbr 900')": "hand 1",
    "DELETE FROM gameplay_handplayer; DELETE FROM gameplay_playedhand": "-1,000 chips unexplained",
}


@pytest.fixture
def running(event):
    """Two are out, and one of them has been paid."""
    event = event(6, guarantee=1000, shares=[4000, 2000, 2000, 1000, 1000]).start()
    ann, bob, cat, *_ = event.players
    assert event.knock_out(ann, bob).knock_out(ann, cat).wallets(bob, cat) == [0, 100]
    connection.check_constraints()
    event.check()
    return event


@pytest.mark.parametrize(("statements", "message"), TAMPERING.items())
def test_tampering_is_caught(running, statements, message):
    with connection.cursor() as cursor:
        for statement in statements.split("; "):
            cursor.execute(statement)
    assert message in "\n".join(audit().problems)


def test_a_prize_that_nobody_won_is_caught(running):
    pool, wallet = accounts.prize_pool(running.id), accounts.wallet(running.players[1].pk)
    transfer(key="favor", kind="prize", source=pool, target=wallet, amount=5, actor=SYSTEM)
    assert audit().problems == [f"Tournament {running.id}: the books and its records disagree about favor."]
