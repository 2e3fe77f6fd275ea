"""The chaos run's figures can fail. Those of hands, purchases and credit are tested with the harness."""

import asyncio
from collections import Counter
from contextlib import nullcontext
from datetime import timedelta
from importlib import import_module
from unittest.mock import Mock

import httpx
import pytest
from django.db import OperationalError
from django.utils import timezone
from psycopg.errors import DiskFull

from casino.accounting.rollup.update import update_books
from casino.clock.models import Downtime
from casino.core.db.errors import why_unavailable
from casino.ledger import accounts
from casino.ledger.models import Account, Entry
from casino.ledger.services import transfer
from casino.players.actors import SYSTEM
from harness.clients import Ticket
from harness.reconciliation import ClientLog
from tables.seats import seating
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


def servers_that_report(**readiness):
    return Mock(web=[Mock(readiness=lambda: readiness)], revive=lambda: 0, collect_logs=lambda: [""])


@pytest.fixture
def quiet_run(db, monkeypatch):
    """It has no servers, nobody plays, and nothing is waited for."""
    monkeypatch.setattr(chaos("run"), "TABLES", 1)
    monkeypatch.setattr(chaos("run"), "PATIENCE_SECONDS", -1)
    Downtime.objects.create(ticked_at=0)
    run = chaos("run").Run({}, None, None)
    run.servers, run.tables = servers_that_report(ready=True), {}
    return run


def test_a_day_that_has_closed_is_found(quiet_run, monkeypatch):
    update_books()
    assert failures(quiet_run.verdict()) == []
    later = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    update_books()
    assert failures(quiet_run.verdict()) == ["early_days"]


@pytest.mark.parametrize(
    ("readiness", "found"), [({"ready": True}, []), ({"ready": False}, ["stuck_readiness"]), ({}, ["stuck_readiness"])]
)
def test_a_server_that_stays_unready_after_a_fault_is_found(quiet_run, monkeypatch, readiness, found):
    fault = chaos("faults.schedule").Fault("nothing", set(), nullcontext)
    monkeypatch.setattr(chaos("run"), "bursts", lambda *_: [[(fault, 0)]])
    quiet_run.servers = servers_that_report(**readiness)
    asyncio.run(quiet_run._inflict([fault], 1, Mock(uniform=min)))
    assert failures(quiet_run.verdict()) == found


@pytest.mark.parametrize(
    ("message", "found"), [("It is not your turn.", []), ("Something went wrong in the room.", ["broken_answers"])]
)
def test_a_command_that_breaks_the_room_is_found(quiet_run, message, found):
    player = chaos("client").Client(Ticket(1, 1, ""), [], quiet_run.client_log, 0)
    reply = {"type": "error", "code": "refused", "message": message}
    player._transmit = lambda command: player._hear(reply | {"id": command["id"]})
    asyncio.run(player.ask({"type": "call"}))
    assert failures(quiet_run.verdict()) == found


@pytest.mark.parametrize(("status", "found"), [(503, []), (500, ["broken_answers"])])
def test_a_form_that_breaks_the_room_is_found(quiet_run, monkeypatch, status, found):
    monkeypatch.setattr(chaos("credit"), "RESEND_SECONDS", 0)
    pages = [httpx.Response(status), httpx.Response(302, headers={"Location": "/wallet/"})]
    borrowers = quiet_run.borrowers
    borrowers.ports, borrowers.web = [1], httpx.AsyncClient(transport=httpx.MockTransport(lambda _: pages.pop(0)))
    asyncio.run(borrowers._submit("", "key", 5))
    quiet_run.client_log.credit_receipts.remove("key")  # no room has booked it
    assert failures(quiet_run.verdict()) == found


@pytest.mark.parametrize(
    ("database", "cause", "found"),
    [("full", DiskFull(), []), ("ok", DiskFull(), ["untrue_readiness"]), ("full", None, ["untrue_refusals"])],
)
def test_a_room_that_hides_its_full_disk_is_found(monkeypatch, database, cause, found):
    monkeypatch.setattr(disk := chaos("faults.disk"), "BITE_SECONDS", 0)
    log, counts, error = ClientLog(), Counter(), OperationalError()
    error.__cause__ = cause
    with disk.full(Mock(), servers_that_report(database=database), None, log, counts):
        log.put_off.append(why_unavailable(error))
    assert failures(dict(counts)) == found


@pytest.mark.parametrize("obeyed", [[], ["leave"], ["sit_out"]])
def test_a_command_that_a_server_obeys_on_waking_is_found_each_time(db, monkeypatch, obeyed):
    module = chaos("faults.old_commands")
    commands = module.OldCommands(counts := Counter())

    def wake(command):
        if (kind := command["type"]) in obeyed:
            getattr(seating, kind)(table_id=commands.tickets[kind].table_id, player_id=commands.players[kind])

    monkeypatch.setattr(module, "Page", lambda *_: Mock(send=lambda command: command, answer=wake))
    monkeypatch.setattr(module, "stalled", nullcontext)
    monkeypatch.setattr(chaos("desk"), "alone", nullcontext)  # it would close the test's connection
    for _ in range(2):
        with commands.held(Mock(), other=Mock()):
            pass
    assert counts == Counter(old_commands=4, obeyed_old_commands=2 * len(obeyed))
    assert failures(dict(counts)) == ["obeyed_old_commands"] * len(obeyed)
