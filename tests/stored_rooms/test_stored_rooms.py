"""On SQLite. tests/full_stack/test_stored_rooms.py adds PostgreSQL."""

import re
from importlib.metadata import version

import pytest

from tests.stored_rooms import old_deadlines, old_schedule
from tests.stored_rooms.old_text import assert_it_reads_as_it_did
from tests.stored_rooms.resuming import STORED_ROOMS, assert_it_resumes, restore, use_its_key
from tests.stored_rooms.write import write
from tests.support.installation import Installation
from tests.support.live_room import ROOT

# What a stored room need not hold: rows that soon pass, kinds that 0.1.0's room did without, and libraries' tables.
LEFT_EMPTY = """
    clock.Heartbeat clock.TimeCheck players.LinkMail push.AtScreen gameplay.SeatRequest
    api.StoredResponse webhooks.Attempt floor.Flag tables.Drain tournaments.Chop waitlist.WaitlistSpot schedule.Reminder
    chat.ChatBan chat.Mute account.EmailAddress account.EmailConfirmation admin.LogEntry auth.Group"""
EMPTY = """
from django.apps import apps
result = [model._meta.label for model in apps.get_models() if not model._base_manager.exists()]"""


def assert_it_resumes_in_place(stored, folder):
    with Installation(folder) as room:
        room.unpack(stored)
        use_its_key(room, stored)
        assert_it_resumes(room, room.serve(), stored)


def test_every_release_has_stored_a_room():
    released = set(re.findall(r"^## (\S+)$", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE))
    if ".dev" not in version("steelwheel"):
        released.add(version("steelwheel"))
    assert released == set(STORED_ROOMS), "Run `python -m tests.stored_rooms.write`, and commit the result."


@pytest.mark.slow
@pytest.mark.parametrize("written_by", STORED_ROOMS)
def test_a_stored_room_migrates_itself_and_plays_on(written_by, tmp_path):
    assert_it_resumes_in_place(STORED_ROOMS[written_by], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("written_by", STORED_ROOMS)
def test_a_stored_backup_is_restored_and_plays_on(written_by, tmp_path):
    with Installation(tmp_path) as room:
        restore(room, STORED_ROOMS[written_by])
        assert_it_resumes(room, room.serve(), STORED_ROOMS[written_by])


@pytest.mark.slow
def test_stored_text_reads_as_it_did(tmp_path):
    assert_it_reads_as_it_did(Installation(tmp_path), tmp_path)


@pytest.mark.slow
def test_the_next_room_can_be_written(tmp_path):
    write(tmp_path / "next")
    (unserved := Installation(tmp_path / "unserved")).unpack(tmp_path / "next")
    assert set(unserved.evaluate(EMPTY)) <= set(LEFT_EMPTY.split()), "Add the new kinds of row to the evening."
    assert_it_resumes_in_place(tmp_path / "next", tmp_path)


@pytest.mark.slow
def test_stored_deadlines_are_kept(tmp_path):
    old_deadlines.write_old_room(room := Installation(tmp_path))
    room.manage("migrate")
    old_deadlines.assert_they_are_kept(room)


@pytest.mark.slow
def test_each_stored_date_keeps_its_own_changes(tmp_path):
    old_schedule.write_old_room(room := Installation(tmp_path))
    room.manage("migrate")
    old_schedule.assert_the_next_plan_changes_nothing(room)


@pytest.mark.slow
def test_an_upgrade_gives_no_deleted_rows_id_out_again(tmp_path):
    old_deadlines.write_old_room(room := Installation(tmp_path))
    counted = "SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'"
    room.query("DELETE FROM sqlite_sequence")
    room.query(f"INSERT INTO sqlite_sequence SELECT name, 9000 FROM ({counted})")
    renamed = ["auditlog_logentry", "schedule_scheduledgame", "schedule_seatreservation", "waitlist_waitlistspot"]
    old = {name for (name,) in room.query(counted)}
    room.manage("migrate")
    kept = old & {name for (name,) in room.query(counted)}
    last_ids = dict(room.query("SELECT name, seq FROM sqlite_sequence"))
    assert "webhooks_webhook" in kept
    assert [table for table in [*kept, *renamed] if last_ids[table] < 9000] == []
