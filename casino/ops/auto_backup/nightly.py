"""Backs the room up after each gaming day and when a manager asks, and tells the managers if that goes wrong."""

from datetime import datetime, timedelta
from typing import IO

from django.conf import settings
from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.clock import room_time
from casino.core.console.commands import file_errors
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Busy, Refused
from casino.notifications.outbox import notify_all
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.models import Room
from casino.room.page_urls import BACKUPS_PAGE, address

from . import folder, worker
from .folder import Backup, Kind
from .models import BackupStatus

RETRY = timedelta(hours=1)
OLD = timedelta(days=2)


def due(status: BackupStatus) -> Kind | None:
    """The backup that is waiting for the slow queue, or being written."""
    if status.requested:
        return Kind.MANUAL
    room, now = Room.current(), room_time.now()
    if not settings.BACKUPS_KEPT or room.gaming_day(status.nightly_at or status.since) == room.gaming_day(now):
        return None
    if status.failed_at and now < status.failed_at + RETRY:
        return None
    return Kind.NIGHTLY if Player.objects.exists() else None


def is_old(status: BackupStatus) -> bool:
    return bool(settings.BACKUPS_KEPT) and (status.succeeded_at or status.since) < room_time.certain() - OLD


def back_up_if_due() -> None:
    """A backup stays due until its result is stored, so one that a restart cuts short is taken again."""
    if not due(BackupStatus.objects.get_or_create()[0]):
        return
    try:
        with folder.locked():
            if kind := due(BackupStatus.current()):
                began = room_time.now()
                worker.run(kind)
                _record_success(kind, began)
    except Busy:
        return
    except Refused as reason:
        _record_failure(str(reason))


def warn_if_old() -> None:
    """It runs with the clock, since a slow queue that has stopped is the likeliest cause."""
    if is_old(BackupStatus.current()):
        _tell_managers(f"The room has not been backed up for over {OLD.days} days.", key="backup-old")


def ask_for_backup(*, actor: Player) -> bool:
    """Returns False if one is already under way."""
    require(actor, Can.MANAGE_SETTINGS)
    with one_at_a_time("backup"):
        if due(BackupStatus.objects.get_or_create()[0]):
            return False
        BackupStatus.objects.update(requested=True)
        log.record(actor=actor, action=Action.ROOM_BACKUP_REQUESTED)
    return True


def find(name: str) -> Backup:
    for backup in folder.backups():
        if backup.path.name == name:
            return backup
    raise Refused("The room no longer has that backup. Choose another.")


def open_for_download(*, backup: Backup, actor: Player) -> IO[bytes]:
    require(actor, Can.MANAGE_SETTINGS)
    with transaction.atomic(), file_errors(backup.path):
        log.record(actor=actor, action=Action.ROOM_BACKUP_DOWNLOADED, after={"file": backup.path.name})
        return backup.path.open("rb")


def last_download() -> datetime | None:
    downloads = LogEntry.objects.filter(action=Action.ROOM_BACKUP_DOWNLOADED)
    return downloads.order_by("pk").values_list("at", flat=True).last()


def _record_success(kind: Kind, began: datetime) -> None:
    done = {"nightly_at": began} if kind == Kind.NIGHTLY else {"requested": False}
    BackupStatus.objects.update(succeeded_at=began, failed_at=None, problem="", **done)


@transaction.atomic
def _record_failure(problem: str) -> None:
    BackupStatus.objects.update(requested=False, failed_at=room_time.now(), problem=problem)
    _tell_managers(f"The room could not back itself up. {problem}", key="backup-failed")


def _tell_managers(text: str, *, key: str) -> None:
    """Once a gaming day."""
    day = Room.current().gaming_day(room_time.now())
    notify_all(staff_who(Can.MANAGE_SETTINGS), text, address(BACKUPS_PAGE), key=f"{key}:{day}")
