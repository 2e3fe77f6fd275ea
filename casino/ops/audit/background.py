"""Checks the books on the slow queue: a quick check all day, and the full audit after each gaming day."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain, islice

from django.db.models import QuerySet, Sum

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.locks import one_at_a_time
from casino.core.db.storage import snapshot
from casino.core.errors import describe
from casino.ledger import journal
from casino.ledger.models import Account, ClosedDay, Line
from casino.notifications.outbox import notify_all
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.page_urls import BOOKS_PAGE, address
from gameplay.runtime.audit import stack_problems

from . import triggers
from .models import AuditRun, LedgerCheck
from .room import MAX_PROBLEMS, AuditReport, audit

BATCH = 20_000  # entries in one check
ABANDONED = timedelta(hours=6)  # an audit unfinished by then has lost its process
ASK_AGAIN = timedelta(minutes=10)  # after which a person may ask for another
OVERLAP = timedelta(hours=1)  # a hand may have ended before an audit began, and been committed after
KEPT = timedelta(days=90)


def check() -> None:
    """Checks new entries, the accounts' total and the stacks. It stops at a faulty entry, to report it again."""
    latest, _ = LedgerCheck.objects.get_or_create()
    with snapshot():
        last = min(journal.last_number(), latest.checked_number + BATCH)
        unbalanced = list(islice(_unbalanced(latest.checked_number, last), MAX_PROBLEMS))
        problems = list(islice(chain(unbalanced, _totals(), stack_problems()), MAX_PROBLEMS))
    with one_at_a_time("ledger check"):
        now, reached = room_time.now(), latest.checked_number if unbalanced else last
        if problems and LedgerCheck.objects.filter(problems=[]).exists():
            _alert(f"The books do not balance. {problems[0]}", f"books:{now.timestamp()}")
        LedgerCheck.objects.update(checked_at=now, problems=problems, checked_number=reached)


def ask_for_audit(*, actor: Player) -> bool:
    require(actor, Can.SEE_FLOOR)
    with one_at_a_time("audit"):
        if under_way(ASK_AGAIN).exists():
            return False
        log.record(actor=actor, action=Action.AUDIT_REQUESTED, target=AuditRun.objects.create())
    return True


def audit_if_due() -> None:
    if not (claimed := _claim()):
        return
    run, hands_since = claimed
    try:
        report = audit(hands_since)
    except UNAVAILABLE:
        AuditRun.objects.filter(pk=run.pk).update(started_at=None)
        raise
    except Exception as error:
        report = AuditReport(False, 0, 0, [f"The audit could not finish: {describe(error)}"])
    with one_at_a_time("audit"):
        run.finished_at, run.hands, run.entries = room_time.now(), report.hands, report.entries
        run.problems = report.problems
        run.save()
        AuditRun.objects.filter(pk__lt=run.pk, finished_at=None).delete()
        AuditRun.objects.filter(asked_at__lt=room_time.certain() - KEPT).delete()
        if report.problems:
            _alert(f"The full audit has failed. {report.problems[0]}", f"audit:{run.pk}")


def under_way(within: timedelta = ABANDONED) -> QuerySet[AuditRun]:
    """Waiting for the slow queue, or running on it."""
    return AuditRun.objects.filter(finished_at=None).exclude(started_at__lt=room_time.now() - within)


def finished() -> QuerySet[AuditRun]:
    return AuditRun.objects.exclude(finished_at=None).order_by("-pk")


def _proved_until() -> datetime | None:
    """The time up to which hands have passed an audit, and need no replay. After a failure, all are replayed."""
    latest = finished().first()
    return latest.started_at - OVERLAP if latest and latest.started_at and not latest.problems else None


def _claim() -> tuple[AuditRun, datetime | None] | None:
    """Claims an audit, with the time from which to replay hands. One that a person asked for replays them all."""
    if not _due():
        return None
    with one_at_a_time("audit"):
        if not (run := _due()):
            return None
        hands_since, run.started_at = None if run.pk else _proved_until(), room_time.now()
        run.save()
        return run, hands_since


def _due() -> AuditRun | None:
    if latest := under_way().order_by("pk").last():
        return None if latest.started_at else latest
    closed_at = ClosedDay.objects.order_by("date").values_list("closed_at", flat=True).last()
    return AuditRun() if closed_at and not finished().filter(started_at__gte=closed_at).exists() else None


def _unbalanced(after: int, last: int) -> Iterator[str]:
    lines = Line.objects.filter(entry__position__number__range=(after + 1, last))
    for key, total in lines.values_list("entry").annotate(total=Sum("amount")).exclude(total=0):
        yield f"Entry {key} is out of balance by {total:,}."


def _totals() -> Iterator[str]:
    if total := Account.objects.aggregate(total=Sum("balance"))["total"]:
        yield f"The accounts add up to {total:,}, and should add up to nothing."
    yield from triggers.problems()


def _alert(text: str, key: str) -> None:
    notify_all(staff_who(Can.SEE_FLOOR), text, address(BOOKS_PAGE), key=key)
