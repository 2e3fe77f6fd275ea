"""The secret key: what it guards, a wrong one, and changing it."""

import base64
import gzip
import sqlite3
from contextlib import closing
from types import SimpleNamespace
from uuid import uuid4

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client

from casino.accounting.webhooks.models import Webhook, new_secret
from casino.core import encryption
from casino.ops import secret_key
from casino.players import sessions
from casino.players.session_store import SessionStore
from gameplay.runtime import store
from tables.models import Table
from tests.stored_rooms.resuming import STORED_ROOMS
from tests.support.factories import PASSWORD, TOTP_SECRET, make_player, make_staff, make_table, seat_players
from tests.support.installation import Installation
from tests.support.live_room import cookie_for
from tests.support.playing import deal

NEW_KEY = "n" * 50


@pytest.fixture
def secrets(db):
    """Reads one of each kind."""
    table, staff = make_table(), make_staff()
    seat_players(table, [500] * 3)
    deal(table)
    RecoveryCodes.activate(staff)
    Webhook.objects.create(request=uuid4(), url="https://books.example/", kinds=[], encrypted_secret=new_secret())

    def read():
        totp, recovery = (Authenticator.objects.get(type=kind) for kind in ("totp", "recovery_codes"))
        secret = encryption.decrypt_text(totp.data["secret"], secret_key.TOTP_SECRETS.purpose)
        return store.load(table.pk), secret, recovery.wrap().get_unused_codes(), Webhook.objects.get().secret

    return read


@pytest.fixture
def change_key(settings, tmp_path):
    def change():
        settings.SECRET_KEY_FILE = tmp_path / "secret-key"
        settings.SECRET_KEY_FILE.write_text(NEW_KEY)
        settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], NEW_KEY

    return change


def test_the_old_key_is_needed_until_everything_is_encrypted_again(secrets, settings, change_key):
    before = secrets()
    assert before[1] == TOTP_SECRET and TOTP_SECRET not in str(list(Authenticator.objects.values()))
    assert before[3].removeprefix("whsec_") not in str(Webhook.objects.values().get())
    change_key()
    fallbacks, settings.SECRET_KEY_FALLBACKS = settings.SECRET_KEY_FALLBACKS, []
    for command in ("audit", "migrate", "reencrypt"):
        with pytest.raises(CommandError, match="states, two-factor secrets, recovery codes, webhook secrets cannot"):
            call_command(command)

    settings.SECRET_KEY_FALLBACKS = fallbacks
    assert secrets() == before
    assert [secret_key.reencrypt(), secret_key.reencrypt()] == [4, 0]
    settings.SECRET_KEY_FALLBACKS = []
    secret_key.require_key()
    assert secrets() == before


def test_a_room_with_no_secrets_yet_refuses_another_key(db, settings, change_key):
    secret_key.claim_for_key()
    change_key()
    fallbacks, settings.SECRET_KEY_FALLBACKS = settings.SECRET_KEY_FALLBACKS, []
    with pytest.raises(CommandError, match=r"this room's key\. Nothing has changed"):
        call_command("migrate")

    settings.SECRET_KEY_FALLBACKS = fallbacks
    assert secret_key.reencrypt() == 0
    settings.SECRET_KEY_FALLBACKS = []
    secret_key.require_key()


def test_a_damaged_state_is_not_taken_for_a_wrong_key(secrets, change_key):
    state = bytes(Table.objects.get().state)
    change_key()
    for damaged in (b"\xc1", state[:-1]):
        Table.objects.update(state=damaged)
        secret_key.require_key()
        secret_key.reencrypt()
        assert bytes(Table.objects.get().state) == damaged


def test_a_change_of_key_signs_nobody_out_and_nobody_back_in(db, change_key):
    stays, left = make_player(), make_player()
    sessions.end_all(stays.pk)
    stays.refresh_from_db()
    cookies = [cookie_for(stays)[1], cookie_for(left)[1]]
    sessions.end_all(left.pk)
    change_key()
    assert [each.player_id for each in sessions.identify(cookies)] == [stays.pk, 0]
    assert [get_user(SimpleNamespace(session=SessionStore(each))).pk for each in cookies] == [stays.pk, None]


def test_a_sessions_row_signs_nobody_in_and_shows_no_pending_secret(db, client):
    player = make_player()
    client.post("/accounts/login/", {"login": player.username, "password": PASSWORD})
    page = client.post(client.get("/accounts/two-factor/on/").url, {"password": PASSWORD}, follow=True)
    row, reader = Session.objects.get(), Client()
    assert page.context["form"].secret in client.session.values()
    assert page.context["form"].secret.encode() not in encryption.as_bytes(row.session_data)
    assert row.get_decoded() == {}
    reader.cookies["sessionid"] = row.pk
    assert get_user(reader).is_anonymous and get_user(client) == player


@pytest.mark.slow
def test_an_embedded_room_keeps_the_key_that_it_was_migrated_with_and_refuses_any_other(tmp_path):
    room = Installation(tmp_path)
    room.manage("migrate")
    assert room.query("SELECT COUNT(*) FROM casino_keycheck") == [(1,)]
    room.evaluate("result = make_staff().pk")
    key = (file := room.data / "secret-key").read_text()
    file.unlink()
    assert f"key is missing from {file}, so its two-factor secrets" in room.manage("serve", "--port", "0", status=1)
    assert not file.exists()
    file.write_text(NEW_KEY)
    assert "does not hold this room's key" in room.manage("serve", "--port", "0", status=1)
    room.env["SECRET_KEY_FALLBACKS"] = f"another,{key}"
    assert "again: 1." in room.manage("reencrypt")
    del room.env["SECRET_KEY_FALLBACKS"]
    room.manage("audit")


def clear_secrets(database):
    """Pieces of what 0.1.0 stored in clear. The end of a state is the key and commitment of a coming deck."""
    states = [state[-50:-10] for (state,) in database.execute("SELECT state FROM tables_table") if state]
    return [*states, TOTP_SECRET.encode()]


def found_in(folder, secrets):
    files = b"".join(path.read_bytes() for path in folder.glob("room.sqlite3*"))
    return [secret for secret in secrets if secret in files]


@pytest.mark.slow
def test_no_clear_copy_outlives_the_upgrade_or_restore_of_a_0_1_0_room(tmp_path):
    room, stored = Installation(tmp_path / "upgraded"), STORED_ROOMS["0.1.0"]
    room.unpack(stored)
    with closing(sqlite3.connect(room.data / "room.sqlite3", isolation_level=None)) as database:  # it keeps the log
        database.executescript("PRAGMA journal_mode=WAL; PRAGMA secure_delete=OFF")
        database.execute("INSERT INTO django_session VALUES (?, '', '2999-01-01')", ["c" * 32])
        database.execute(
            "INSERT INTO webhooks_webhook (request, url, kinds, secret, created_at, why_off, rests_until) "
            "VALUES (?, '', '[]', 'whsec_old', '2020-01-01', 'Off', '2020-01-01')",
            [uuid4().hex],
        )
        database.execute("UPDATE room_notice SET secret_link = '/welcome/3.signature/' WHERE id = 1")
        database.executescript("CREATE TABLE gone AS SELECT state FROM tables_table; DROP TABLE gone")
        secrets = [*clear_secrets(database), b"c" * 32, b"whsec_old", b"3.signature"]
        assert found_in(room.data, secrets) == secrets
        room.manage("backup", tmp_path / "before.gz")
        text = gzip.decompress((tmp_path / "before.gz").read_bytes())
        states = [base64.b64encode(state) for (state,) in database.execute("SELECT state FROM tables_table") if state]
        assert [secret for secret in (*secrets, *states) if secret in text] == []
        room.manage("migrate")
        assert found_in(room.data, secrets) == []
    code = f"""
from allauth.mfa.models import Authenticator
from casino.accounting.webhooks.models import Webhook
result = Webhook.objects.get().secret, Authenticator.objects.first().wrap().validate_code(totp_code("{TOTP_SECRET}"))
"""
    assert room.evaluate(code) == ["whsec_old", True]

    restored = Installation(tmp_path / "restored", SECRET_KEY_FALLBACKS=(room.data / "secret-key").read_text())
    assert "will resume: 2." in restored.manage("restore", tmp_path / "before.gz")
    assert restored.evaluate(code) == ["whsec_old", True]

    older = Installation(tmp_path / "older")
    older.manage("restore", stored / "room.backup.gz")
    assert found_in(restored.data, secrets) == found_in(older.data, secrets) == []
