"""A real embedded room, from 0.1.0 to its first night. tests/full_stack/test_moving.py adds PostgreSQL."""

import stat

import pytest

from casino.ops.backup import archive
from tests.stored_rooms.resuming import STORED_ROOMS
from tests.support.installation import Installation
from tests.support.live_room import wait_for

pytestmark = pytest.mark.slow

BOOKS = "SELECT id, balance FROM ledger_account ORDER BY id"
MIGRATIONS = "SELECT COUNT(*) FROM django_migrations"


def test_a_0_1_0_room_is_backed_up_before_its_upgrade_and_after_its_first_night(tmp_path):
    with Installation(tmp_path / "room", STEELWHEEL_BACKUPS_KEPT="") as room:
        room.unpack(STORED_ROOMS["0.1.0"])
        books, migrations, backups = room.query(BOOKS), room.query(MIGRATIONS), room.data / "backups"

        backups.touch()
        room.manage("migrate", "--plan")
        assert "nothing was migrated. Cannot use" in room.manage("serve", "--port", "0", status=1)
        assert room.query(MIGRATIONS) == migrations
        backups.unlink()

        room.serve()
        [before] = backups.glob("*.gz")
        assert f"Backed the room up to {before}" in room.log.read_text()
        assert "auto_backup.0001_initial" not in archive.read_header(before).migrations

        wait_for(lambda: room.query("SELECT 1 FROM auto_backup_backupstatus"), seconds=60)
        room.query("UPDATE auto_backup_backupstatus SET since = '2020-01-01 00:00:00'")
        wait_for(lambda: room.query("SELECT 1 FROM auto_backup_backupstatus WHERE nightly_at NOTNULL"), seconds=120)
        nightly = max(backups.glob("*-nightly.backup.gz"))
        assert archive.verify(nightly)[1] > 0
        assert [stat.S_IMODE(path.stat().st_mode) for path in (backups, before, nightly)] == [0o700, 0o600, 0o600]

    key = (room.data / "secret-key").read_text()
    restored = Installation(tmp_path / "restored", SECRET_KEY_FALLBACKS=key, STEELWHEEL_BACKUPS_KEPT="")
    said = restored.manage("restore", before)
    assert "Every chip is accounted for" in said and "Hands called off" in said and "secret key" not in said
    assert restored.query(BOOKS)[: len(books)] == books
    assert not (restored.data / "backups").exists()
