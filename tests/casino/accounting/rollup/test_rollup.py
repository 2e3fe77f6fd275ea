import json
from collections import Counter
from datetime import timedelta
from hashlib import sha256

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from casino.accounting import entries
from casino.accounting.models import (
    DailyStats,
    DayClosing,
    DayMovement,
    DayRevenue,
    RollupPosition,
    Subtotal,
    TenderTotal,
)
from casino.accounting.reports import periods
from casino.accounting.rollup import audit, balances, day_figures, subtotals
from casino.accounting.rollup.update import update_books
from casino.accounting.views import search
from casino.core.db import triggers
from casino.ledger import accounts, journal
from casino.ledger.models import Account, ClosedDay, Entry, Line
from casino.ledger.services import MAX_AMOUNT, transfer
from casino.notifications import events
from casino.ops.audit.room import audit as whole_room
from casino.players.actors import SYSTEM
from tables.services import change_table
from tests.casino.accounting.month import at, make_days, usual_days
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.playing import accept_terms, drawing, play

pytestmark = pytest.mark.django_db


def sale(key, player, amount=1, memo=""):
    wallet = accounts.wallet(player.pk)
    transfer(key=key, kind="sale", source=accounts.cage(), target=wallet, amount=amount, actor=SYSTEM, memo=memo)


def tamper(change):
    if connection.vendor == "postgresql":
        connection.check_constraints()  # a table with checks pending cannot lose its triggers
    with triggers.lifted(connection):
        change()
        connection.check_constraints()


def test_the_hash_is_the_one_that_the_docs_specify():
    memo = 'é "\\ / \n\t\b\f\x01\x1f\x7f \u2028 🂡'
    with at(1, 12):
        player = make_player()
        sale("k", player, 5, memo)
    with at(3, 12):
        update_books()
    lines = [["cage", None, "transfer", -5], [f"wallet:{player.pk}", player.pk, "transfer", 5]]

    def digest(*rows):
        text = "".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
        return sha256(text.encode()).hexdigest()

    first = digest(["0" * 64, "2026-03-01"], [1, "k", "sale", "2026-03-01T12:00:00.000000Z", None, memo, lines])
    assert list(DayClosing.objects.order_by("day").values_list("hash", flat=True)) == [
        first,
        digest([first, "2026-03-02"]),
    ]


def test_a_rewrite_that_balances_and_leaves_every_sum_alone_is_caught_by_the_hash():
    usual_days()
    assert whole_room().problems == []
    stacks = Line.objects.filter(entry__key__startswith="hand:", entry__key__endswith=":1", account__kind="stack")
    play = stacks.filter(purpose="play").first()
    ante = stacks.get(purpose="ante", account=play.account)

    def pay_the_pot_before_the_ante():
        for line, other in [(ante, play), (play, ante)]:
            balance = ante.balance - ante.amount + play.amount if line is ante else play.balance
            Line.objects.filter(pk=line.pk).update(purpose=other.purpose, amount=other.amount, balance=balance)

    tamper(pay_the_pot_before_the_ante)
    assert whole_room().problems == ["Gaming day 2026-03-01 has entries that do not give its hash."]


def test_the_audit_trusts_nothing_that_the_reports_keep():
    usual_days()
    for change, problem in [
        (lambda: DayClosing.objects.filter(day="2026-03-01").update(hash="f" * 64), "02 does not follow the hash"),
        (lambda: DayClosing.objects.filter(day="2026-03-03").delete(), "03 has no hash"),
        (lambda: Entry.objects.update(posted_at=F("posted_at") + timedelta(microseconds=1)), "do not give its hash"),
        (lambda: DayRevenue.objects.update(chips=1), "reports revenue"),
        (lambda: TenderTotal.objects.update(taken=1), "reports takings"),
        (lambda: DayMovement.objects.filter(entry_kind="sale").delete(), "has movements that"),
        (lambda: Subtotal.objects.update(totals=[]), "is not what the entries give"),
    ]:
        with transaction.atomic():
            tamper(change)
            assert problem in " ".join(audit.problems())
            transaction.set_rollback(True)


def test_a_day_closes_with_its_hash_and_its_event_or_not_at_all(monkeypatch):
    with at(1, 12):
        make_player(chips=5)
    with at(2, 12):
        with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
            broken.setattr(events, "emit", lambda *kind, **data: 1 / 0)
            update_books()
        assert [model.objects.count() for model in (ClosedDay, DayClosing, DayMovement, Subtotal)] == [0] * 4
        update_books()
    assert (DayClosing.objects.count(), whole_room().problems) == (1, [])


def test_a_rollup_that_is_behind_the_journal_counts_each_hand_once(monkeypatch):
    """As it may be after an upgrade from 0.1.0, whose charts had a position of their own."""
    monkeypatch.setattr(journal, "BATCH", 3)
    make_days()
    with at(4, 13):
        update_books()
        stats = DailyStats.objects.order_by("day", "table_id").values_list("day", "hands", "players", "antes", "rake")
        before = list(stats)
        DailyStats.objects.exclude(day="2026-03-01").delete()
        RollupPosition.objects.update(number=ClosedDay.objects.earliest("date").last_number)
        update_books()
        assert (list(stats.all()), whole_room().problems) == (before, [])
    assert [hands for _, hands, *_ in before] == [2, 2, 1, 1, 1, 1]


def test_a_balance_as_of_any_moment(monkeypatch):
    """The eighth entry was posted long before its neighbors, as one that commits late is."""
    monkeypatch.setattr(subtotals, "PAGE", 2)
    players = [make_player(), make_player(), make_player()]
    posted = [(minute, minute % 2) for minute in range(10, 17)] + [(5, 2)] + [(minute, 0) for minute in range(20, 24)]
    for number, (minute, who) in enumerate(posted, 1):
        with at(1, 12, minute):
            sale(f"k{number}", players[who], 2**number)
            if number % 3 == 0:
                update_books()
        for then in range(4, 25):
            with at(1, 12, then):
                found = balances.as_of(Account.objects.exclude(player=None), timezone.now())
            due = Counter()
            for each, (when, whose) in enumerate(posted[:number], 1):
                due[players[whose].pk] += 2**each * (when <= then)
            assert Counter(dict(found.values_list("player", "balance_then"))) == due


def test_entries_are_found_by_kind_account_and_player():
    days = usual_days()
    with at(4, 13):
        update_books()
    everything = entries.read(1, 999)
    for filters, wanted in [
        ({"kind": "hand"}, lambda entry, line: entry.kind == "hand"),
        ({"account_kind": "cage"}, lambda entry, line: line.account_kind == "cage"),
        ({"account": "promotions"}, lambda entry, line: line.account == "promotions"),
        ({"player": days.ann.pk}, lambda entry, line: line.player == days.ann.pk),
        (
            {"player": days.ann.pk, "kind": "sale"},
            lambda entry, line: (entry.kind, line.player) == ("sale", days.ann.pk),
        ),
    ]:
        due = [entry for entry in everything if any(wanted(entry, line) for line in entry.lines)]
        assert search.latest(1, len(everything), 999, **filters) == due[::-1] != []
        for last in range(len(everything) + 1):
            assert search.latest(2, last, 1, **filters) == [entry for entry in due if 2 <= entry.number <= last][-1:]


def test_a_busy_accounts_latest_entries_take_no_more_queries_than_a_quiet_ones():
    queries = []
    for sales in (3, 30):
        player = make_player()
        for number in range(sales):
            sale(f"{sales}:{number}", player)
        period = periods.period()
        with CaptureQueriesContext(connection) as made:
            assert len(search.latest(period.first, period.last, 2, player=player.pk)) == 2
        queries.append(len(made))
    assert queries[0] == queries[1]


def raked_table(**terms):
    table = make_table(rake_basis_points=1000, rake_cap=30, **terms)
    seat_players(table, [200] * 3)
    play(table, drawing(1))
    return table


def test_revenue_takes_no_more_queries_for_more_tables():
    queries = []
    for tables in (1, 2, 3):
        raked_table()
        today = periods.period().today
        with CaptureQueriesContext(connection) as made:
            assert len(day_figures.revenue(today)) == tables
        queries.append(len(made))
    assert len(set(queries)) == 1


def test_a_table_that_changes_its_game_and_back_has_revenue_from_both():
    steady, table, manager = raked_table(), raked_table(), make_staff()
    for game in ("declare", "california"):
        change_table(table_id=table.pk, actor=manager, game=game)
        accept_terms(table)
        play(table, drawing(1))
    assert [(row.source, row.game, row.chips) for row in day_figures.revenue(periods.period().today)] == [
        (steady.pk, "california", 3),
        (table.pk, "declare", 3),
        (table.pk, "california", 6),
    ]


def test_hands_at_the_largest_stakes_fit_the_daily_stats():
    """A fault in those sums would stop the journal, since they share its transaction."""
    ante = MAX_AMOUNT // 2
    table = make_table(ante=ante, min_bet=ante, min_buy_in=MAX_AMOUNT, max_buy_in=MAX_AMOUNT)
    seat_players(table, [MAX_AMOUNT] * 5)
    play(table, drawing(1))
    update_books()
    assert DailyStats.objects.get(table_id=table.pk).antes == 5 * ante > 2**31
