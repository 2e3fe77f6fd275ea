"""The backups that a running room takes, and the manager's page. The writing is done in the test's own process."""

import gzip
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from casino.auditlog.models import LogEntry
from casino.clock import room_time
from casino.core.errors import NotAllowed
from casino.notifications.models import Notice
from casino.ops.auto_backup import folder, nightly, worker
from casino.ops.auto_backup.folder import Kind
from casino.ops.auto_backup.models import BackupStatus
from casino.ops.backup import archive
from casino.room.models import Room
from tests.support.factories import PASSWORD, make_staff

pytestmark = pytest.mark.django_db

PAGE = "/settings/backups/"
HEADER = archive.Header("2030-01-01T00:00:00+00:00", [], {})
run_worker = worker.run


@pytest.fixture(autouse=True)
def clock(db, settings, tmp_path, monkeypatch):
    """The room first ran at noon. Its backups are empty, which keeps these tests quick."""
    settings.BACKUP_DIR, settings.BACKUPS_KEPT = tmp_path / "backups", 2
    clock = SimpleNamespace(now=datetime(2030, 1, 1, 12, tzinfo=UTC))
    monkeypatch.setattr(room_time, "now", lambda: clock.now)
    monkeypatch.setattr(worker, "run", folder.add)
    monkeypatch.setattr(folder, "back_up", lambda path, **options: archive.write(path, HEADER, []))
    BackupStatus.objects.create(since=clock.now)
    return clock


def later(clock, **time):
    clock.now += timedelta(**time)
    nightly.back_up_if_due()
    nightly.warn_if_old()


def kept():
    return [each.path.name.removesuffix(".backup.gz") for each in folder.backups()]


def told():
    return list(Notice.objects.order_by("pk").values_list("player__role", "text", "link"))


def test_one_is_taken_when_each_gaming_day_ends_and_only_the_newest_are_kept(clock, staff, settings):
    Room.change(time_zone="Europe/Berlin")
    later(clock, hours=16, minutes=59)
    assert kept() == []
    later(clock, minutes=1)
    later(clock, hours=23)
    assert kept() == ["2030-01-02-050000-nightly"]
    others = [settings.BACKUP_DIR / name for name in ("mine-nightly.backup.gz", "notes.txt")]
    for path in [*others, draft := settings.BACKUP_DIR / ".2030-01-02-040000-nightly.backup.gz.abc.partial"]:
        path.touch()
    later(clock, hours=1)
    later(clock, days=9)  # the room was switched off
    assert kept() == ["2030-01-12-050000-nightly", "2030-01-03-050000-nightly"]
    assert all(path.exists() for path in others) and not draft.exists()
    assert told() == []


def test_none_is_taken_of_an_empty_room_or_when_they_are_off(clock, settings):
    later(clock, days=3)
    make_staff()
    settings.BACKUPS_KEPT = 0
    later(clock, days=3)
    assert not settings.BACKUP_DIR.exists() and told() == []


def test_those_on_request_push_out_no_nightly_one(clock, staff):
    later(clock, days=1)
    for _ in range(5):
        assert [nightly.ask_for_backup(actor=staff) for _ in range(2)] == [True, False]
        later(clock, minutes=1)
    assert [each.kind for each in folder.backups()] == [Kind.MANUAL] * 3 + [Kind.NIGHTLY]
    with pytest.raises(NotAllowed):
        nightly.ask_for_backup(actor=make_staff("auditor"))


def test_one_writer_at_a_time(clock, staff):
    with folder.locked():
        later(clock, days=1)
    assert kept() == told() == []
    later(clock, seconds=5)
    assert len(kept()) == 1


FAULTS = {
    "damaged or cut short": (folder, "back_up", lambda path, **_: path.write_bytes(gzip.compress(b"cut")[:12])),
    "has 5 MB free": (shutil, "disk_usage", lambda path: SimpleNamespace(free=5 * 10**6)),
    "No such file or directory": (folder, "back_up", lambda path, **_: (path / "nowhere").touch()),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_a_failure_deletes_nothing_is_told_once_a_day_and_is_tried_again(clock, staff_client, settings, reason):
    settings.BACKUPS_KEPT = 1
    make_staff("floor")
    later(clock, days=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*FAULTS[reason])
        later(clock, days=1)
        later(clock, hours=1)
    [(role, text, link)] = told()
    assert (role, link) == ("manager", PAGE) and reason in text
    assert reason in staff_client.get(PAGE).text
    later(clock, minutes=59)
    assert kept() == ["2030-01-02-120000-nightly"]
    later(clock, minutes=1)
    assert kept() == ["2030-01-03-140000-nightly"]
    assert "read back whole" in (page := staff_client.get(PAGE).text) and reason not in page


def test_a_folder_that_cannot_be_made_is_a_failure(clock, staff_client, settings):
    settings.BACKUP_DIR.touch()
    later(clock, days=1)
    assert f"Cannot use {settings.BACKUP_DIR}" in told()[0][1]
    assert "Cannot use" in staff_client.get(PAGE).text


@pytest.mark.parametrize(
    ("program", "hours", "reason"),
    [
        ("print('No room.', end=''); exit(1)", 1, "No room."),
        ("exit(9)", 1, "Its process ended with status 9."),
        ("input()", 0, "It had not finished after 0 hours."),
    ],
)
def test_a_process_that_fails_or_hangs_is_a_failure(clock, staff, monkeypatch, program, hours, reason):
    patches = {"run": run_worker, "PROGRAM": program, "MAX_HOURS": hours, "connection": SimpleNamespace(close=str)}
    for name, value in patches.items():
        monkeypatch.setattr(worker, name, value)
    later(clock, days=1)
    assert BackupStatus.current().problem == reason


def test_the_managers_hear_of_an_old_backup_without_the_slow_queue(clock, staff_client, settings):
    assert "options" not in settings.CELERY_BEAT_SCHEDULE["backup-age"]
    later(clock, days=1)
    for hours, notices in [(48, 0), (1, 1), (1, 1), (24, 2)]:
        clock.now += timedelta(hours=hours)
        nightly.warn_if_old()
        assert len(told()) == notices
    assert "not been backed up for over 2 days" in staff_client.get(PAGE).text


def test_the_page_follows_a_backup_from_the_request_and_notices_its_loss(clock, staff_client):
    assert "No backups yet" in staff_client.get(PAGE).text
    assert "A backup is under way" in staff_client.post(f"{PAGE}now/", follow=True).text
    assert "already under way" in staff_client.post(f"{PAGE}now/", follow=True).text
    later(clock, seconds=5)
    assert "On request" in (page := staff_client.get(PAGE).text) and "under way" not in page
    folder.backups()[0].path.unlink()
    assert "is not in the folder" in (page := staff_client.get(PAGE).text) and "read back" not in page


def test_a_download_needs_the_password_again_and_is_logged(clock, staff_client, settings):
    later(clock, days=1)
    [backup] = folder.backups()
    address = f"{PAGE}files/{backup.path.name}/"
    for method in (staff_client.post, staff_client.get):
        assert method(address)["Location"].startswith("/accounts/confirm/")
    staff_client.post("/accounts/confirm/", {"password": "a wrong guess"})
    assert staff_client.get(address).status_code == 302
    staff_client.post("/accounts/confirm/", {"password": PASSWORD})
    assert "Keep it private" in staff_client.get(address).text
    assert nightly.last_download() is None

    for _ in range(2):
        response = staff_client.post(address)
        assert response.getvalue() == backup.path.read_bytes()
        assert int(response["Content-Length"]) == backup.size
    assert LogEntry.objects.filter(after__file=backup.path.name).count() == 2
    assert nightly.last_download() == clock.now
    assert "downloaded the backup" in staff_client.get("/log/").text

    (settings.BACKUP_DIR / "notes.txt").touch()
    backup.path.unlink()
    for name in (backup.path.name, "notes.txt", ".lock"):
        assert "no longer has that backup" in staff_client.post(f"{PAGE}files/{name}/", follow=True).text


def test_retrying_a_failed_upgrade_keeps_the_backup_from_before_it(clock, monkeypatch):
    def migrate_after(migrations):
        header = HEADER._replace(migrations=migrations)
        monkeypatch.setattr(folder, "back_up", lambda path, **options: archive.write(path, header, []))
        clock.now += timedelta(minutes=1)
        with folder.locked():
            folder.add(Kind.UPGRADE)
        return ["".join(archive.read_header(each.path).migrations) for each in folder.backups()]

    migrate_after(["a"])
    assert [migrate_after(["a", "b"]) for _ in range(4)] == [["ab", "a"]] * 4
    migrate_after(["a", "b", "c"])
    assert migrate_after(["a", "b", "c", "d"]) == ["abcd", "abc", "ab"]
