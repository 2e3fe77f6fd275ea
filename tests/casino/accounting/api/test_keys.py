import re
from datetime import timedelta
from io import StringIO
from uuid import uuid4

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from casino.accounting.api import keys
from casino.accounting.api.models import ApiKey, Scope
from casino.accounting.api.views.docs import document
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.membership.administration import set_role, set_status
from casino.players.actors import SYSTEM
from casino.players.models import Player
from tests.casino.accounting.api.calling import Api, problem
from tests.support.factories import make_staff

pytestmark = pytest.mark.django_db

WRITES = {
    "players": "players",
    "deposits": "cashier",
    "withdrawals": "cashier",
    "promotions": "adjust",
    "marker-payments": "cashier",
    "write-offs": "adjust",
    "adjustments": "adjust",
    "reversals": "adjust",
}


def operations():
    for path, methods in document()["paths"].items():
        for method in methods:
            yield method, re.sub(r"{\w+}", "1", path.replace("{date}", "2027-01-01"))


def with_key(secret):
    return Client().get("/api/v1/room/", headers={"Authorization": f"Bearer {secret}"})


def test_nothing_opens_without_a_key_even_for_a_manager(staff_client):
    for method, path in operations():
        response = getattr(staff_client, method)(path)
        assert "Authorization: Bearer" in problem(response, 401, "unauthenticated")
        assert response["WWW-Authenticate"] == 'Bearer realm="api"'


def test_the_challenge_says_what_is_wrong_with_a_key():
    assert with_key("sw_unknown")["WWW-Authenticate"] == 'Bearer realm="api", error="invalid_token"'
    challenge = Api("players").get("room/")["WWW-Authenticate"]
    assert challenge == 'Bearer realm="api", error="insufficient_scope", scope="read"'


@pytest.mark.parametrize("scope", Scope.values)
def test_each_scope_opens_its_own_operations_and_no_others(scope):
    client = Api(scope).client
    for method, path in operations():
        needed = "read" if method == "get" else WRITES[path.split("/")[3]]
        response = getattr(client, method)(path)
        if needed == scope:
            assert response.status_code != 403, path
        else:
            assert f"`{needed}`" in problem(response, 403, "missing-scope")


def test_a_key_says_why_it_has_stopped_working(staff):
    (revoked, first), (_, second), (_, third) = (
        keys.create(name="Books", scopes=["read"], **terms)
        for terms in ({"actor": SYSTEM}, {"actor": SYSTEM, "days": 1}, {"actor": staff})
    )
    assert [with_key(secret).status_code for secret in (first, second, third)] == [200] * 3
    keys.revoke(key_id=revoked.pk, actor=staff)
    Player.objects.update(role="cashier")
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        reasons = {first: "revoked", second: "expired", third: "an active manager", "é": "no such key"}
        for secret, reason in reasons.items():
            assert reason in problem(with_key(secret), 401, "unauthenticated")


@pytest.mark.parametrize(
    "change, away, back",
    [
        (set_role, {"role": "floor"}, {"role": "manager"}),
        (set_status, {"status": "suspended"}, {"status": "active"}),
    ],
)
def test_a_key_does_not_come_back_with_its_maker(staff, change, away, back):
    maker = make_staff()
    _, old = keys.create(name="Books", scopes=["read"], actor=maker)
    for values in (away, back):
        change(player_id=maker.pk, why="Test", actor=staff, **values)
        assert "stopped being an active manager" in problem(with_key(old), 401, "unauthenticated")
    _, new = keys.create(name="Books", scopes=["read"], actor=maker)
    assert with_key(new).status_code == 200


def test_each_key_has_a_rate_of_its_own():
    slow, other = Api(per_minute=3), Api(per_minute=3)
    with time_machine.travel(timezone.now().replace(second=20), tick=False) as clock:
        assert [slow.get("room/").status_code for _ in range(3)] == [200] * 3
        assert "3 requests a minute" in problem(refused := slow.get("room/"), 429, "rate-limited")
        assert (refused["Retry-After"], other.get("room/").status_code) == ("40", 200)
        clock.shift(40)
        assert slow.get("room/").status_code == 200


def test_the_command_prints_only_the_key():
    call_command("api_key", "Books", "--scope", "read", "--scope", "cashier", stdout=(printed := StringIO()))
    assert re.fullmatch(r"sw_[0-9a-f]{48}\n", printed.getvalue())
    assert with_key(printed.getvalue().strip()).status_code == 200
    assert ApiKey.objects.get().scopes == ["read", "cashier"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["Books"], "--scope"), ([" ", "--scope=read"], "name"), (["Books", "--scope=read", "--days=0"], "days")],
)
def test_the_command_names_what_is_wrong(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("api_key", *arguments)


def test_the_page_shows_a_key_once_and_stores_only_its_hash(staff_client):
    form = {"key": uuid4(), "name": "Books", "scopes": ["read"], "per_minute": "1,200"}
    [secret] = re.findall(r"sw_[0-9a-f]{48}", staff_client.post("/integrations/", form).text)
    again = staff_client.post("/integrations/", form, follow=True).text
    assert "shown only once" in again and secret not in again
    assert secret not in str([*ApiKey.objects.values(), *LogEntry.objects.values(), *staff_client.session.items()])
    assert with_key(secret).status_code == 200
    assert "was revoked" in staff_client.post(f"/integrations/keys/{ApiKey.objects.get().pk}/revoke/", follow=True).text
    assert with_key(secret).status_code == 401
    assert [entry.action for entry in LogEntry.objects.order_by("pk")] == [
        Action.API_KEY_CREATED,
        Action.API_KEY_REVOKED,
    ]
