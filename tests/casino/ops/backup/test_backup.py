"""`backup` and `restore`, run as an operator runs them. tests/full_stack/test_moving.py adds PostgreSQL."""

import gzip
import stat
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pytest
from django.db import connection, models
from hypothesis import assume, given
from hypothesis import strategies as st

from casino.core.db import sql, triggers
from casino.core.db.frozen import triggers_v1
from casino.core.errors import Refused
from casino.ops.audit.triggers import expected
from casino.ops.backup import archive, services
from casino.ops.backup.archive import Batch, Header
from casino.players.models import Player
from tests.support.factories import make_player
from tests.support.installation import Installation, rows_in
from tests.support.table_client import play_hand

HEADER = Header("2030-01-01T00:00:00+00:00", [], {})


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Of a running room that has played a hand."""
    folder = tmp_path_factory.mktemp("backup")
    with Installation(folder).migrated() as room:
        url = room.serve()
        play_hand(room.connect(url, room.seat_three()))
        room.query("UPDATE sqlite_sequence SET seq = 900 WHERE name = 'players_player'")
        assert "Keep it private" in room.manage("backup", folder / "room.gz")
        assert "already running" in room.manage("restore", folder / "room.gz", status=1)
    return folder / "room.gz"


def edited(backup, path, old, new):
    text = gzip.decompress(backup.read_bytes())
    assert old in text
    path.write_bytes(gzip.compress(text.replace(old, new, 1)))
    return path


@pytest.mark.slow
def test_a_backup_is_private_and_restores_every_row_id_and_trigger(backup, tmp_path):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    room = Installation(tmp_path, SECRET_KEY_FALLBACKS=(backup.parent / "data" / "secret-key").read_text())
    assert "and 1 hands.\nEvery chip is accounted for." in room.manage("restore", backup, "--hands", "resume")
    room.manage("backup", tmp_path / "again.gz")
    assert rows_in(tmp_path / "again.gz") == rows_in(backup)
    assert archive.verify(tmp_path / "again.gz")[0].last_ids["players_player"] == 900
    with pytest.raises(Exception, match="append-only"):
        room.query("DELETE FROM ledger_line")
    assert "already holds data" in room.manage("restore", backup, status=1)


@pytest.mark.slow
def test_a_failed_restore_leaves_nothing_and_a_failed_audit_can_be_overruled(backup, tmp_path):
    room = Installation(tmp_path)
    crooked = edited(backup, tmp_path / "crooked.gz", b"true,-1500", b"true,-1501")
    assert "cage shows -1,501" in room.manage("restore", crooked, status=1)
    assert room.query("SELECT name FROM sqlite_master") == []
    assert "cage shows -1,501" in room.manage("restore", crooked, "--despite-audit")


@pytest.mark.slow
def test_a_backup_from_a_newer_version_is_refused(backup, tmp_path):
    newer = edited(backup, tmp_path / "newer.gz", b'"ledger.0001_initial"', b'"ledger.9999_future"')
    with pytest.raises(Refused, match=r"newer Steelwheel.*ledger\.9999_future"):
        services.restore(path=newer)
    with pytest.raises(Refused, match="newer Steelwheel"):
        services.restore(path=edited(backup, newer, b"format 2", b"format 3"))


@pytest.mark.slow
def test_an_older_room_is_backed_up_as_it_is_and_restored_through_the_migrations(tmp_path):
    old, new = Installation(tmp_path / "old"), Installation(tmp_path / "new")
    old.manage("migrate", "players", "0001")
    columns = "username, password, first_name, last_name, email, is_superuser, is_staff, is_active, is_bot, date_joined"
    old.query(f"INSERT INTO players_player ({columns}) VALUES ('ann', '', '', '', '', 0, 0, 1, 0, '2020-02-02')")
    old.manage("backup", tmp_path / "old.gz")
    new.manage("restore", tmp_path / "old.gz")
    assert new.query("SELECT username, date_joined FROM players_player") == [("ann", "2020-02-02 00:00:00")]
    new.manage("migrate", "--check")


def unpacked(content):
    with suppress(OSError, EOFError, zlib.error):
        return gzip.decompress(content)


@pytest.mark.slow
@given(data=st.data())
def test_any_cut_or_changed_byte_is_refused(backup, data):
    whole, spoiled = backup.read_bytes(), backup.with_name("spoiled.gz")
    at = data.draw(st.integers(10, len(whole) - 2))  # past gzip's own date, and short of a last byte of padding
    changed = whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]
    assume(unpacked(changed) != unpacked(whole))  # about one byte in 10,000 only points to another copy of its text
    for content in (whole[:at], changed):
        spoiled.write_bytes(content)
        with pytest.raises(Refused):
            archive.verify(spoiled)


@pytest.mark.slow
def test_a_file_that_is_no_whole_backup_is_named_as_such(backup, tmp_path):
    text = gzip.decompress(backup.read_bytes())
    for content, reason in [
        (b"", "not a Steelwheel backup"),
        (text, "gzip it again"),
        (gzip.compress(b"PGDMP"), "not a Steelwheel backup"),
        (gzip.compress(text.removesuffix(archive.END)), "cut short"),
        (backup.read_bytes() * 2, "damaged"),
    ]:
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(Refused, match=reason):
            archive.verify(tmp_path / "file")
    assert "No such file" in Installation(tmp_path).manage("restore", tmp_path / "missing", status=1)


@pytest.mark.django_db
def test_a_file_is_replaced_only_on_request_and_only_by_a_whole_backup(tmp_path, monkeypatch):
    make_player()
    path = tmp_path / "room.gz"
    path.write_text("precious")
    with pytest.raises(Refused, match="--overwrite"):
        services.back_up(path=path)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(services, "_batches", lambda model: 1 / 0)
        services.back_up(path=path, overwrite=True)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("room.gz", "precious")]
    services.back_up(path=path, overwrite=True)
    assert "ledger.0001_initial" in archive.verify(path)[0].migrations


@pytest.mark.django_db(transaction=True)
def test_a_backup_is_of_one_instant_and_holds_up_no_writer(tmp_path, monkeypatch):
    make_player(chips=100)
    batches = services._batches

    def sell():
        make_player(chips=100)
        connection.close()

    def after_a_sale(model):
        ThreadPoolExecutor().submit(sell).result(timeout=10)
        return batches(model)

    monkeypatch.setattr(services, "_batches", after_a_sale)
    services.back_up(path=tmp_path / "room.gz")
    rows = {batch.model: len(batch.rows) for batch in archive.read(tmp_path / "room.gz")}
    assert (rows["players.player"], rows["ledger.entry"], rows["ledger.line"]) == (1, 1, 2)
    assert Player.objects.count() > 10


@pytest.mark.django_db
def test_a_table_is_never_held_in_memory(tmp_path):
    make_player()
    rows = [(f"key{n}", "x" * 2000, datetime.now(UTC)) for n in range(10_000)]
    with connection.cursor() as cursor:
        cursor.executemany("INSERT INTO django_session VALUES (%s, %s, %s)", rows)
    tracemalloc.start()
    services.back_up(path=tmp_path / "room.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15_000_000 < len(rows) * 2000


@pytest.mark.parametrize(
    ("field", "value"),
    [
        (models.DateTimeField(), datetime(2030, 1, 2, 3, 4, 5, 678901, UTC)),
        (models.DateField(), date(2030, 1, 2)),
        (models.TimeField(), time(19, 30, 0, 1)),
        (models.DurationField(), timedelta(days=-1, microseconds=1)),
        (models.DecimalField(), Decimal("12345678901234567890.10")),
        (models.FloatField(), 0.1 + 0.2),
        (models.FloatField(), float("inf")),
        (models.UUIDField(), UUID(int=7)),
        (models.BinaryField(), bytes(range(256))),
        (models.JSONField(), {"a": [None, 2**70]}),
        (models.TextField(), "End of backup\n\u2028♠"),
    ],
)
def test_every_kind_of_value_comes_back_exactly(tmp_path, field, value):
    archive.write(tmp_path / "file", HEADER, [Batch("model", ["field"], [[value]])])
    [batch] = archive.read(tmp_path / "file")
    assert field.to_python(batch.rows[0][0]) == value


@pytest.mark.django_db
def test_triggers_that_the_ledger_never_heard_of_are_lifted_and_put_back():
    triggers_v1.create(connection, [triggers_v1.Trigger("django_session", "BEFORE INSERT", {"no sessions": "TRUE"})])
    with triggers.lifted(connection):
        sql.insert("django_session", [("lifted", "", "2030-01-01")])
    assert triggers.active(connection) > expected()
    with pytest.raises(Exception, match="no sessions"):
        sql.insert("django_session", [("guarded", "", "2030-01-01")])
