"""The database itself refuses these, whoever writes."""

import pytest
from django.db import IntegrityError, connection, transaction

from casino.core.db import sql
from casino.ledger import accounts
from casino.ledger.models import Account, Entry, Line
from tests.support.factories import make_player


@pytest.fixture
def ids(db):
    wallet = accounts.wallet(make_player(chips=100).pk)
    return {"wallet": wallet.pk, "cage": accounts.cage().pk, "key": Entry.objects.get().key}


def line(key, account, amount, balance):
    return (
        "INSERT INTO ledger_line (entry_key, account_id, purpose, amount, balance) "
        f"VALUES ('{key}', {{{account}}}, 'transfer', {amount}, {balance})"
    )


def entry(key):
    return f"INSERT INTO ledger_entry (key, kind, memo) VALUES ('{key}', 'sale', '')"


def run(statements, ids):
    with transaction.atomic():
        for statement in statements:
            with connection.cursor() as cursor:
                cursor.execute(statement.format(**ids))
        connection.check_constraints()


def books():
    return [list(model.objects.order_by("pk").values_list()) for model in (Account, Entry, Line)]


FORBIDDEN = {
    "overdraft": [line("new", "wallet", -101, -1), line("new", "cage", 101, 1), entry("new")],
    "an overdraft made good": [line("new", "wallet", -101, -1), line("new", "wallet", 101, 100), entry("new")],
    "an unbalanced entry": [line("new", "wallet", 5, 105), entry("new")],
    "an empty entry": [entry("new")],
    "lines without an entry": [line("new", "wallet", 5, 105)],
    "a false running balance": [line("new", "wallet", 5, 500), line("new", "cage", -5, -105), entry("new")],
    "more lines for a posted entry": [line("{key}", "wallet", 5, 105), line("{key}", "cage", -5, -105)],
    "a second entry for a key": [entry("{key}")],
    "editing a line": ["UPDATE ledger_line SET amount = amount * 2"],
    "editing an entry": ["UPDATE ledger_entry SET memo = 'other'"],
    "deleting lines": ["DELETE FROM ledger_line"],
    "deleting an entry": ["DELETE FROM ledger_entry"],
    "deleting an account": ["DELETE FROM ledger_account"],
    "setting a balance": ["UPDATE ledger_account SET balance = 900 WHERE id = {wallet}"],
    "giving an account away": ["UPDATE ledger_account SET player_id = NULL, may_overdraw = TRUE"],
    "moving an account to a table": ["UPDATE ledger_account SET table_id = 1"],
    "moving an account to a tournament": ["UPDATE ledger_account SET tournament_id = 1"],
    "an account opened with chips": [
        "INSERT INTO ledger_account (code, kind, may_overdraw, balance) VALUES ('gift', 'wallet', FALSE, 5)"
    ],
}


@pytest.mark.parametrize("attempt", FORBIDDEN)
def test_the_database_refuses(attempt, ids):
    before = books()
    with pytest.raises(IntegrityError):
        run(FORBIDDEN[attempt], ids)
    assert books() == before


def test_the_database_refuses_its_own_ways_round_a_delete(ids):
    connection.check_constraints()
    attempts = {
        "postgresql": ["TRUNCATE ledger_line"],
        "sqlite": [
            f"REPLACE INTO {table} SELECT * FROM {table}" for table in ("ledger_account", "ledger_entry", "ledger_line")
        ],
    }
    for statement in attempts[connection.vendor]:
        with pytest.raises(IntegrityError):
            run([statement], ids)


def test_the_database_takes_a_sound_entry_from_any_writer(ids):
    run([line("new", "wallet", 5, 105), line("new", "cage", -5, -105), entry("new")], ids)
    assert sql.select("SELECT balance FROM ledger_account ORDER BY balance") == [(-105,), (105,)]
