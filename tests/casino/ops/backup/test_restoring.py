"""What a restore does about sign-ins, hands in progress and a missing key."""

import gzip
import json
from datetime import datetime, timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from casino.core.db.storage import LAST_START
from casino.core.errors import Refused
from casino.membership.services import invite
from casino.ops.backup import archive, resuming, services
from casino.ops.backup.archive import Header, Source
from tests.stored_rooms.resuming import STORED_ROOMS
from tests.support.factories import make_staff
from tests.support.installation import Installation
from tests.support.live_room import cookie_for

OLD = STORED_ROOMS["0.1.0"]
TABLES = """
from gameplay.runtime import store
from tables.models import Table
from tests.support.playing import deal, drawing, play
result = []
for table in Table.objects.order_by("pk"):
    state = store.load(table.pk)
    result.append([bool(state.live_hand), {seat.name: seat.stack for seat in state.seats.values()}])
    if PLAY_ON:
        assert deal(table).live_hand and play(table, drawing(1)).hand.over
"""
SECRETS = """
from uuid import uuid4
from casino.accounting.webhooks.models import Webhook, new_secret
result = Webhook.objects.create(request=uuid4(), url="", kinds=[], why_off="Off", encrypted_secret=new_secret()).secret
"""


def tables(room, play_on=False):
    """For each, whether a hand is in progress, and the stacks that were brought to it."""
    return room.evaluate(f"PLAY_ON = {play_on}{TABLES}")


def restored(folder, backup, *options, key_of=None):
    room = Installation(folder, **{"SECRET_KEY_FALLBACKS": (key_of.data / "secret-key").read_text()} if key_of else {})
    printed = room.manage("restore", backup, *options)
    room.env.pop("SECRET_KEY_FALLBACKS", None)
    assert "Every chip is accounted for." in printed
    return room, printed


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Stopped in the middle of a cash hand and a tournament hand. With its backup, and its tables."""
    folder = tmp_path_factory.mktemp("source")
    room, printed = restored(folder, OLD / "room.backup.gz")
    assert "will resume: 2." in printed
    room.evaluate(SECRETS)
    room.manage("backup", folder / "stopped.gz")
    return room, folder / "stopped.gz", tables(room)


def called_off(before):
    assert [live for live, _ in before] == [True, True]
    return [[False, stacks] for _, stacks in before]


@pytest.mark.slow
def test_hands_resume_only_from_a_room_that_was_stopped_and_stayed_so(source, tmp_path):
    room, stopped, before = source
    moved, printed = restored(tmp_path / "moved", stopped, key_of=room)
    assert "will resume: 2." in printed and "secret key" not in printed and tables(moved) == before

    moved.manage("backup", tmp_path / "stopped.gz")
    with moved:
        moved.serve()
        moved.manage("backup", tmp_path / "running.gz")
    for name, cause in [("running", "was running"), ("stopped", "has been served since")]:
        copy, printed = restored(tmp_path / name, tmp_path / f"{name}.gz", key_of=moved)
        assert f"every chip returned: 2, because the room {cause}" in printed
        assert tables(copy, play_on=True) == called_off(before)
        copy.manage("audit")


@pytest.mark.slow
def test_without_the_key_the_books_are_whole_and_what_was_lost_is_named(source, tmp_path):
    room, stopped, before = source
    copy, printed = restored(tmp_path, stopped)
    staff = room.query("SELECT username FROM players_player p JOIN mfa_authenticator ON user_id = p.id ORDER BY 1")
    assert f"set up again, for: {', '.join(name for (name,) in staff)}." in printed
    assert "Tables: 1, 2." in printed and "new secrets: 1." in printed
    for table in ("ledger_line", "ledger_account", "accounting_dayclosing", "gameplay_playedhand"):
        assert copy.query(f"SELECT * FROM {table}") == room.query(f"SELECT * FROM {table}")
    assert "lost in a restore" in copy.query("SELECT why_off FROM webhooks_webhook")[0][0]
    assert tables(copy, play_on=True) == called_off(before)
    copy.manage("audit")


@pytest.mark.slow
def test_a_0_1_0_backup_of_a_running_room_brings_back_no_hand_session_or_invitation(source, tmp_path):
    invitation = ["id", "token", "note", "expires_at", "revoked_at", "created_by_id", "used_by_id"]
    taken_at = archive.verify(OLD / "room.backup.gz")[0].taken_at
    batches = [
        ["gameplay.pulse", ["process", "seen_at"], [["web", datetime.fromisoformat(taken_at).timestamp()]]],
        ["sessions.session", ["session_key", "session_data", "expire_date"], [["key", "", "2999-01-01 00:00Z"]]],
        ["players.invitation", invitation, [[1, "token", "", "2999-01-01 00:00Z", None, 1, None]]],
    ]
    text = gzip.decompress((OLD / "room.backup.gz").read_bytes()).removesuffix(archive.END)
    text += "".join(f"{json.dumps(batch)}\n" for batch in batches).encode() + archive.END
    (tmp_path / "old.gz").write_bytes(gzip.compress(text))
    room, printed = restored(tmp_path, tmp_path / "old.gz")
    assert "because the room was running" in printed and tables(room) == called_off(source[2])
    assert room.query("SELECT * FROM django_session") == []
    assert room.query("SELECT token = 'token', revoked_at IS NULL FROM players_invitation") == [(0, 0)]


@pytest.mark.slow
@pytest.mark.parametrize(("seconds_before", "said"), [(1, "because the room was running"), (60, "will resume: 2.")])
def test_the_clocks_last_tick_tells_whether_a_0_1_0_room_was_running(seconds_before, said, tmp_path):
    header, _ = archive.verify(OLD / "room.backup.gz")
    ticked_at = datetime.fromisoformat(header.taken_at).timestamp() - seconds_before
    batches = [each for each in archive.read(OLD / "room.backup.gz") if each.model != "gameplay.clock"]
    clock = archive.Batch("gameplay.clock", ["id", "swept_at", "lost_seconds", "lost_until"], [[1, ticked_at, 0, 0]])
    archive.write(tmp_path / "old.gz", header, [*batches, clock])
    assert said in restored(tmp_path, tmp_path / "old.gz")[1]


@pytest.mark.slow
def test_the_operator_may_know_better(source, tmp_path):
    room, stopped, before = source
    copy, printed = restored(tmp_path, stopped, "--hands", "call-off", key_of=room)
    assert "because you asked" in printed and tables(copy) == called_off(before)


@pytest.mark.parametrize(
    ("stopped", "minutes", "start_now", "cause"),
    [
        (True, 59, "first", ""),
        (True, 0, None, ""),
        (False, 0, "first", "was running"),
        (True, 0, "second", "served since"),
        (True, 60 * 24 * 30, "first", ""),
    ],
)
def test_how_a_backup_is_judged(tmp_path, stopped, minutes, start_now, cause):
    if start_now:
        (tmp_path / LAST_START).write_text(start_now)
    taken_at = (timezone.now() - timedelta(minutes=minutes)).isoformat()
    objection = resuming.call_off_reason(Header(taken_at, [], {}, Source(stopped, str(tmp_path), "first")), {})
    assert cause in objection and bool(objection) == bool(cause)


def test_a_backup_holds_no_session_or_invitation_that_opens_the_room(db, tmp_path):
    manager = make_staff()
    invitation, (_, cookie) = invite(note="", key="once", actor=manager), cookie_for(manager)
    services.back_up(path=tmp_path / "room.gz")
    text = gzip.decompress((tmp_path / "room.gz").read_bytes()).decode()
    assert manager.username in text and "players.invitation" in text
    assert [secret for secret in (invitation.token, cookie, Session.objects.get().pk) if secret in text] == []


def test_a_backup_keeps_a_link_that_needs_approval(db, tmp_path):
    pinned = invite(note="", key="pinned", actor=make_staff(), needs_approval=True, max_uses=None)
    services.back_up(path=tmp_path / "room.gz")
    [batch] = [each for each in archive.read(tmp_path / "room.gz") if each.model == "players.invitation"]
    stored = dict(zip(batch.fields, *batch.rows, strict=True))
    assert (stored["token"], stored["revoked_at"]) == (pinned.token, None)


def test_a_room_that_nobody_has_set_up_is_not_backed_up(db, tmp_path):
    with pytest.raises(Refused, match="Nobody has set up this room"):
        services.back_up(path=tmp_path / "room.gz")
    assert list(tmp_path.iterdir()) == []
