"""Moving a room between SQLite and PostgreSQL."""

import gzip
from base64 import b64decode

import psycopg
import pytest
from django.conf import settings

from casino.ops.backup import archive
from gameplay.runtime.encoding import decode
from tests.support.installation import Installation, rows_in
from tests.support.live_room import wait_for
from tests.support.table_client import passive, play_hand


def embedded(folder):
    room = Installation(folder)
    room.data.mkdir()
    (room.data / "secret-key").write_text(settings.SECRET_KEY)
    return room


def signed_in_again(room, seated):
    code = "from tests.support.live_room import cookie_for\n"
    code += "result = list(map(cookie_for, Player.objects.order_by('pk')[:3]))"
    return seated[0], room.evaluate(code)


def views(clients):
    return [(client.view["you"]["cards"], client.view["hand"]["log"]) for client in clients]


def make_one_move(clients):
    actor = next(client for client in clients if client.options)
    assert actor.answer(**passive(actor.view))["type"] == "ok"
    actor.send("sync")
    for client in clients:
        client.catch_up(actor.n)
    return views(clients)


def coming_decks(path):
    (batch,) = [batch for batch in archive.read(path) if batch.model == "tables.table"]
    decks = decode(b64decode(batch.rows[0][batch.fields.index("state")])).decks
    return {deck.key for deck in (decks.sealed, decks.open) if deck}


@pytest.mark.slow
def test_one_hand_is_played_on_sqlite_then_postgresql_then_sqlite(full, tmp_path):
    there, copy, back = tmp_path / "there.gz", tmp_path / "copy.gz", tmp_path / "back.gz"
    with embedded(tmp_path / "first").migrated() as first:
        url, seated = first.serve(), first.seat_three()
        clients = first.connect(url, seated)
        for client in clients:
            client.until(lambda view: "hand" in view)
        seen = make_one_move(clients)
        first.query("UPDATE sqlite_sequence SET seq = 900 WHERE name = 'players_player'")
    first.manage("backup", there)

    with full:
        full.migrated()  # as Compose has by the time anyone restores
        assert "Every chip is accounted for." in full.manage("restore", there)
        full.manage("backup", copy)
        assert rows_in(copy) == rows_in(there)
        assert archive.verify(copy)[0].last_ids["players_player"] == 900
        assert coming_decks(there) and not coming_decks(copy) & coming_decks(there)
        clients = full.connect(full.serve(), signed_in_again(full, seated))
        assert views(clients) == seen
        seen = make_one_move(clients)
        assert "Something else is connected" in full.manage("restore", there, status=1)
        full.seat_three()
        assert full.query("SELECT MAX(id) FROM players_player") == [(903,)]
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            full.query("DELETE FROM ledger_line")
        full.manage("backup", copy, "--overwrite")
        assert not archive.verify(copy)[0].source.stopped
    wait_for(lambda: full.query("SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()") == [(1,)])
    full.manage("backup", back)

    with embedded(tmp_path / "last") as last:
        last.manage("restore", back)
        clients = last.connect(last.serve(), signed_in_again(last, seated))
        assert views(clients) == seen
        assert play_hand(clients)["hand"]["number"] == 1
        assert "1 hands.\nEvery chip" in last.manage("audit")


@pytest.mark.slow
def test_an_older_backup_is_migrated_and_one_with_a_bad_row_changes_nothing(full, tmp_path):
    old, path, bad = Installation(tmp_path / "old"), tmp_path / "old.gz", tmp_path / "bad.gz"
    old.manage("migrate", "players", "0001")
    columns = "username, password, first_name, last_name, email, is_superuser, is_staff, is_active, is_bot, date_joined"
    old.query(f"INSERT INTO players_player ({columns}) VALUES ('ann', '', '', '', '', 0, 0, 1, 0, '2020-02-02')")
    old.manage("backup", path)
    bad.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b'"ann"', b"null")))

    full.migrated()
    history = full.query("SELECT * FROM django_migrations ORDER BY id")
    assert "refused a row" in full.manage("restore", bad, status=1)
    assert full.query("SELECT * FROM django_migrations ORDER BY id") == history
    full.manage("restore", path)
    assert full.query("SELECT username FROM players_player") == [("ann",)]
    full.manage("migrate", "--check")


@pytest.mark.slow
def test_a_room_is_backed_up_before_a_migration_and_not_migrated_if_that_fails(full, tmp_path):
    backups, history = tmp_path / "backups", "SELECT app || '.' || name FROM django_migrations"
    full.env |= {"STEELWHEEL_BACKUPS_KEPT": "", "STEELWHEEL_BACKUP_DIR": str(backups)}
    full.manage("migrate", "players", "0001")
    columns = "username, password, first_name, last_name, email, is_superuser, is_staff, is_active, is_bot, date_joined"
    full.query(f"INSERT INTO players_player ({columns}) VALUES ('ann', '', '', '', '', 'f', 'f', 't', 'f', now())")
    before = full.query(history)

    backups.touch()
    assert "nothing was migrated" in full.manage("migrate", status=1)
    assert full.query(history) == before
    backups.unlink()

    said = full.manage("migrate")
    [backup] = backups.glob("*-upgrade.backup.gz")
    assert f"Backed the room up to {backup}" in said
    assert archive.verify(backup)[0].migrations == sorted(name for (name,) in before)
    assert ("players.player", "1", "username", "'ann'") in rows_in(backup)


@pytest.mark.slow
def test_every_process_refuses_a_wrong_key_until_the_room_is_restored_without_it(full, tmp_path):
    full.migrated()
    name = full.evaluate("result = make_staff().username")
    full.env["SECRET_KEY"] = "w" * 50
    for command in ("steelwheel serve --port 0", "steelwheel migrate", "celery -A casino worker --pool=threads"):
        assert "SECRET_KEY is not this room's key" in full.run(*command.split(), status=1)
    full.manage("backup", tmp_path / "room.gz")
    assert f"set up again, for: {name}." in Installation(tmp_path / "new").manage("restore", tmp_path / "room.gz")
    full.env["SECRET_KEY_FALLBACKS"] = settings.SECRET_KEY
    assert "again: 1." in full.manage("reencrypt")
