"""Suspending and closing, against a real server."""

from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from websockets.exceptions import ConnectionClosed

from casino.auditlog.models import LogEntry
from casino.cashier.services.sales import redeem_chips, sell_chips
from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.membership import administration, services
from casino.membership.self_limits import set_limit, start_break
from casino.notifications.outbox import notify_all
from casino.offboarding.account_closing import close_account
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from casino.players.mentions import mention
from casino.players.models import Player
from casino.players.session_store import SessionStore
from gameplay.realtime.protocol import Close
from tests.support.factories import (
    PASSWORD,
    make_player,
    make_staff,
    make_table,
    make_tournament,
    register_players,
    seat_players,
)

DETAILS = ["xylo9", "Wilhelmina", "Quarrington", "wq@example.org", "192.0.2.77"]


@pytest.fixture
def staff(db):
    """The room's database outlasts each test here, so no name is fixed."""
    return make_staff()


def where_found():
    """Each detail that is anywhere in the database, with its table."""
    texts = [("sessions, decoded", str(SessionStore().decode(each.session_data))) for each in Session.objects.all()]
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            texts += [
                (table, str(bytes(cell) if isinstance(cell, memoryview) else cell))
                for row in cursor.fetchall()
                for cell in row
            ]
    return {(table, detail) for table, text in texts for detail in DETAILS if detail.lower() in text.lower()}


def test_suspending_closes_the_socket_and_returns_the_stack(room, connect, staff_client):
    table = make_table()
    player, other = seat_players(table, [300, 300], wallet=50)
    theirs, watcher = connect(table, player), connect(table, other)
    staff_client.post(f"/players/{player.pk}/do/status/", {"status": "suspended", "why": "Abuse"})
    with pytest.raises(ConnectionClosed) as closed:
        theirs.until(lambda view: False)
    assert closed.value.rcvd.code == Close.SIGNED_OUT
    watcher.until(lambda view: len(view["seats"]) == 1)
    assert accounts.wallet_balance(player.pk) == 350


def test_closing_removes_every_detail_and_keeps_the_books_and_the_log(room, connect, staff_client):
    manager, table = make_staff(), make_table(pause_seconds=1)
    token = services.invite(note="For Wilhelmina", key="a", actor=manager).token
    player = services.sign_up(username="xylo9", password=PASSWORD, token=token)
    administration.set_details(
        player_id=player.pk, actor=manager, name="Wilhelmina Quarrington", email="wq@example.org"
    )
    Client(REMOTE_ADDR="192.0.2.77").post("/accounts/login/", {"login": "xylo9", "password": PASSWORD}, follow=True)
    others = seat_players(table, [200, 200])
    sell_chips(player=player, amount=200, key="xylo", actor=SYSTEM)
    clients = [connect(table, each) for each in (*others, player)]
    clients[2].send("sit", seat=3, amount=200)
    clients[0].until(lambda view: "hand" in view)
    for client in clients:
        client.send("leave")
    clients[0].until(lambda view: not view.get("seats"))
    administration.add_note(player_id=player.pk, text="Saw XYLO9, Ms Quarrington", key=uuid4().hex, actor=manager)
    notify_all([player.pk, others[0].pk], f"{mention(player.pk)} won", key="won")
    set_limit(actor=player, days=1, chips=5)
    administration.set_status(
        player_id=player.pk, status="barred", why="Wilhelmina, xylo9, wq@example.org", actor=manager
    )

    with pytest.raises(Refused, match="chips to cash out"):
        close_account(player_id=player.pk, actor=manager)
    chips = accounts.wallet_balance(player.pk)
    redeem_chips(player=player, amount=chips, key="paid", actor=SYSTEM, reference="Cheque to Wilhelmina Quarrington")
    assert {detail for _, detail in where_found()} == set(DETAILS[:-1])
    entries, logged = Entry.objects.count(), LogEntry.objects.count()
    close_account(player_id=player.pk, why="Ms Quarrington asked", actor=manager)

    assert where_found() == set()
    assert not player.addresses.exists() and not player.limits.exists()
    assert (Entry.objects.count(), LogEntry.objects.count()) == (entries, logged + 1)
    assert table.hands.exists() and audit().problems == []
    assert f"Closed #{player.pk}" in staff_client.get("/log/").text
    assert staff_client.get(f"/players/{player.pk}/").status_code == 200
    make_player("xylo9")


@pytest.mark.parametrize("excluded", [False, True])
def test_a_player_closes_their_own_account_unless_that_would_end_an_exclusion(room, client, excluded):
    player = make_player()
    if excluded:
        start_break(actor=player, days=183)
    client.force_login(player)
    client.post(client.get("/accounts/close/").url, {"password": PASSWORD})
    page = client.post("/accounts/close/", follow=True).text
    assert ("only a manager" if excluded else "Your account is closed") in page
    assert Player.objects.get(pk=player.pk).is_active == excluded


def test_an_account_stays_open_while_chips_may_yet_come_back_to_it(room, staff):
    (entrant,), (seated,) = register_players(make_tournament(), 1), seat_players(make_table(), [100])
    for player, reason in [(entrant, "tournament"), (seated, "seat"), (make_staff("floor"), "role")]:
        with pytest.raises(Refused, match=reason):
            close_account(player_id=player.pk, actor=staff)
