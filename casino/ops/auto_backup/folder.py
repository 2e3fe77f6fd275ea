"""The folder of backups that the room takes itself. Files with other names are never listed, sent or deleted."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db.models import TextChoices
from filelock import FileLock, Timeout

from casino.clock import room_time
from casino.core.console.commands import file_errors
from casino.core.errors import Busy, Refused
from casino.ops.backup import archive
from casino.ops.backup.services import back_up

OTHERS_KEPT = 3  # of each kind but the nightly
SPARE_BYTES = 100 * 10**6  # left free, since the database may be on the same disk


class Kind(TextChoices):
    """Each kind is counted apart, so that no run of one pushes out another."""

    NIGHTLY = "nightly", "Nightly"
    UPGRADE = "upgrade", "Before an upgrade"
    MANUAL = "manual", "On request"

    @property
    def name_format(self) -> str:
        return f"%Y-%m-%d-%H%M%S-{self.value}.backup.gz"


class Backup(NamedTuple):
    taken_at: datetime
    kind: Kind
    path: Path
    size: int


def backups() -> list[Backup]:
    """Newest first."""
    found = []
    for kind in Kind:
        for path in settings.BACKUP_DIR.glob(f"*-{kind}.backup.gz"):
            with suppress(ValueError, FileNotFoundError):  # it is not ours, or has just been deleted
                taken_at = datetime.strptime(path.name, kind.name_format).replace(tzinfo=UTC)
                found.append(Backup(taken_at, kind, path, path.stat().st_size))
    return sorted(found, reverse=True)


def has_one_since(at: datetime) -> bool:
    return any(each.taken_at >= at.replace(microsecond=0) for each in backups())


@contextmanager
def locked() -> Iterator[None]:
    """Makes the folder if it is new, and keeps other writers out. The lock ends with its process."""
    lock = FileLock(settings.BACKUP_DIR / ".lock", blocking=False)
    with file_errors(settings.BACKUP_DIR):
        settings.BACKUP_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise Busy(f"Another backup is being written to {settings.BACKUP_DIR}.") from None
    try:
        yield
    finally:
        lock.release()


def add(kind: Kind) -> Path:
    """Writes a backup and reads it back. Only then are older ones deleted. The caller has the folder locked."""
    path: Path = settings.BACKUP_DIR / room_time.now().astimezone(UTC).strftime(kind.name_format)
    with file_errors(settings.BACKUP_DIR):
        for draft in settings.BACKUP_DIR.glob(".*.backup.gz.*.partial"):  # of a writer that was killed
            draft.unlink()
        _require_space()
        back_up(path=path, overwrite=True, plays_on=True)
        try:
            archive.verify(path)
        except Refused:
            path.unlink()
            raise
        for outdated in _outdated_by(path, kind):
            outdated.unlink()
    return path


def _require_space() -> None:
    needed = SPARE_BYTES + max((each.size for each in backups()), default=0)
    if (free := shutil.disk_usage(settings.BACKUP_DIR).free) < needed:
        raise Refused(
            f"The disk of {settings.BACKUP_DIR} has {free // 10**6:,} MB free, and a backup needs {needed // 10**6:,}."
        )


def _outdated_by(new: Path, kind: Kind) -> list[Path]:
    older = [each.path for each in backups() if each.kind == kind and each.path != new]
    # A failed upgrade may be tried many times. The tries must not push out the backup from before the first.
    retries = [path for path in older if kind == Kind.UPGRADE and _migrations_in(path) == _migrations_in(new)]
    kept = settings.BACKUPS_KEPT if kind == Kind.NIGHTLY else OTHERS_KEPT
    return retries + [path for path in older if path not in retries][kept - 1 :]


def _migrations_in(path: Path) -> list[str]:
    with suppress(Refused):
        return archive.read_header(path).migrations
    return []
