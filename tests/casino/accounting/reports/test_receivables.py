from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from casino.accounting.reports import REPORTS, periods
from casino.cashier import credit
from tests.casino.cashier.cage import draw, key, reverse, set_limit
from tests.support.factories import make_club, make_player, make_staff

pytestmark = pytest.mark.django_db
FIRST = date(2026, 1, 1)


def on(day):
    return time_machine.travel(datetime(2026, 1, 1, 12, tzinfo=UTC) + timedelta(days=day), tick=False)


def ages(day, **filters):
    period = periods.period(FIRST + timedelta(days=day), FIRST + timedelta(days=day))
    report = REPORTS["receivables"](period, **filters)
    assert filters or report.totals()["owed"] == REPORTS["liability-proof"](period).totals()["markers"]
    return [list(row.values.values())[1:] for row in report.rows(0, 10)]


def test_payments_take_the_oldest_debt_and_reversals_keep_ages_true(client):
    with on(0):
        make_club()
        host, ann, bob = make_staff("manager"), make_player(), make_player()
        set_limit(host, None, 1000)
        draw(ann, 100)
        draw(bob, 5)
        credit.repay(player=bob, amount=5, key=key())
    with on(7):
        draw(ann, 40)
        slip = draw(ann, 300)
        paid = credit.collect(player=ann, amount=120, tender="cash", key=key(), actor=host)
        assert ages(7) == [[320, 320, 0, 0, 0, 0]]
    with on(9):
        reverse(host, slip)
        assert ages(9) == [[20, 20, 0, 0, 0, 0]]
        reverse(host, paid)
        assert ages(9) == [[140, 40, 100, 0, 0, 0]]
    with on(91):
        assert ages(7) == [[320, 320, 0, 0, 0, 0]]
        assert ages(8) == [[320, 320, 0, 0, 0, 0]]
        assert ages(31) == [[140, 0, 40, 100, 0, 0]]
        assert ages(90) == [[140, 0, 0, 0, 140, 0]]
        assert ages(91) == ages(91, player=ann.pk) == [[140, 0, 0, 0, 40, 100]]
        assert ages(91, player=bob.pk) == []
        client.force_login(host)
        [(link, name, _)] = client.get("/accounting/reports/receivables/?since=2026-04-01").context["rows"]
        assert (name, len(client.get(link).context["rows"])) == (ann.username, 6)
