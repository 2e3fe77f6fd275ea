import pytest

from tests.stored_rooms import old_deadlines
from tests.stored_rooms.old_text import assert_it_reads_as_it_did
from tests.stored_rooms.resuming import STORED_ROOMS, assert_it_resumes, restore
from tests.support.installation import Installation


@pytest.mark.slow
@pytest.mark.parametrize("written_by", STORED_ROOMS)
def test_a_stored_backup_is_restored_and_plays_on(full, written_by):
    with full:
        restore(full, STORED_ROOMS[written_by])
        for queue in ("celery", "slow"):
            full.start(f"celery -A casino worker --pool=threads --concurrency=2 --queues={queue} --hostname={queue}@%h")
        full.start("celery -A casino beat")
        assert_it_resumes(full, full.serve(), STORED_ROOMS[written_by])


@pytest.mark.slow
def test_stored_text_reads_as_it_did(full, tmp_path):
    assert_it_reads_as_it_did(full, tmp_path)


@pytest.mark.slow
def test_stored_deadlines_are_kept(full, tmp_path):
    old_deadlines.write_old_room(old := Installation(tmp_path))
    old.manage("backup", tmp_path / "old.gz")
    full.manage("restore", tmp_path / "old.gz")
    old_deadlines.assert_they_are_kept(full)
