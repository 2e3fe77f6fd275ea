"""The chaos run's figures can fail. Those of hands, purchases and credit are tested with the harness."""

from importlib import import_module

import pytest

from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import transfer
from casino.players.actors import SYSTEM
from tables.tournaments.models import Tournament


def chaos(module):
    return import_module(f"benchmarks.chaos.{module}")


def failures(figures):
    return chaos("__main__").failures({"audit_ok": True} | figures)


def test_a_tournament_that_pays_nothing_has_lost_its_prizes_bounties_and_fund(db):
    loop = chaos("tournaments").SitAndGoLoop()
    assert failures(loop.figures()) == []
    Tournament.objects.filter(pk=loop.fill()).update(status=Tournament.Status.FINISHED)
    assert failures(loop.figures()) == ["lost_prize_chips", "lost_bounty_chips", "lost_fund_chips"]


@pytest.mark.parametrize(
    ("kind", "figure"), [("bounties", "doubled_bounty_chips"), ("season_fund", "doubled_fund_chips")]
)
def test_a_chip_too_many_from_the_bounties_or_the_fund_is_found(db, kind, figure):
    loop = chaos("tournaments").SitAndGoLoop()
    accounts.season_fund(Tournament.objects.get(pk=loop.fill()).season_id)
    source, wallet = Account.objects.get(kind=kind), accounts.wallet(min(loop.cookies))
    transfer(key="in", kind=Entry.Kind.FUND, source=wallet, target=source, amount=1, actor=SYSTEM)
    transfer(key="out", kind=Entry.Kind.FUND, source=source, target=wallet, amount=1, actor=SYSTEM)
    assert loop.figures()[figure] == 1


@pytest.mark.parametrize(
    ("was_running", "rows", "live", "sessions", "found"),
    [
        (True, "ab", "", "", []),
        (False, "ab", "h", "", []),
        (True, "b", "", "", ["lost_in_restores"]),
        (False, "ab", "", "", ["lost_in_restores"]),
        (True, "abx", "", "", ["doubled_in_restores"]),
        (True, "ab", "h", "", ["doubled_in_restores"]),
        (True, "ab", "", "s", ["kept_sign_ins"]),
    ],
)
def test_a_restore_is_held_to_its_promises(was_running, rows, live, sessions, found):
    restores = chaos("faults.restores")
    before, after = (restores.Contents(set(each), {"h"}, set(), ["s"]) for each in ("a", "abc"))
    restored = restores.Contents(set(rows), set(live), set(), list(sessions))
    assert failures(restores.judge(before, after, restored, was_running=was_running)) == found


def test_an_error_that_one_server_keeps_writing_is_found():
    log = "".join(f"2027-01-0{day} 10:00:0{day},000 ERROR No file {day}\n  a.py:7 in f\n" for day in range(1, 6))
    repeats = chaos("faults.disk").repeats
    assert (repeats([log]), repeats(log.split("in f\n"))) == (3, 0)


def test_runs_side_by_side_fail_if_any_does():
    sound = {"faults": 5, "seconds": 9, "timeouts": 0, "audit_ok": True, "left_out": []}
    total = chaos("__main__").add_up({"a": sound, "b": sound | {"timeouts": 2}, "c": {}})
    assert (total["faults"], total["seconds"]) == (10, 9)
    assert total["what_failed"] == {"b": ["timeouts"], "c": ["the run itself"]}
    assert failures(chaos("__main__").add_up({"a": sound, "c": {}})) == ["broken_runs"]
