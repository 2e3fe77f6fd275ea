"""Every route, for a stranger, a player and staff."""

import re

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.urls import get_resolver, reverse

from casino.players.services import invite
from tests.factories import make_player, make_table

pytestmark = pytest.mark.django_db

PUBLIC = {
    *("setup", "join", "account_signup", "account_login", "account_logout", "account_inactive"),
    *("account_reset_password_from_key", "healthz"),
}
PLAYERS = {"lobby", "table", "wallet", "account", "account_change_password"}
STAFF = {
    *("floor", "room_settings", "open_table", "edit_table", "table_action"),
    *("cashier", "cashier_window", "invitations", "revoke_invitation", "reset_link"),
}
HOSTILE = "<script>x</script>"


@pytest.fixture
def routes(staff):
    """Each route's name and an address of it."""
    invitation = invite(note=HOSTILE, key="k", actor=staff)
    values = {
        "table_id": make_table(name=HOSTILE).pk,
        "player_id": make_player(chips=100).pk,
        "invitation_id": invitation.pk,
        "token": invitation.token,
        "action": "reopen",
        "uidb36": "1",
        "key": "stale",
    }
    return {
        pattern.name: reverse(pattern.name, kwargs={name: values[name] for name in pattern.pattern.regex.groupindex})
        for included in get_resolver().url_patterns
        for pattern in getattr(included, "url_patterns", [included])
    }


def test_every_route_has_a_stated_audience(routes):
    assert set(routes) <= PUBLIC | PLAYERS | STAFF


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize("role", ["stranger", "player", "staff"])
def test_who_gets_in(routes, staff, role, method):
    user = {"stranger": None, "player": make_player(), "staff": staff}[role]
    for name, path in routes.items():
        client = Client()
        if user:
            client.force_login(user)
        response = getattr(client, method)(path)
        sent_to_sign_in = response.get("Location", "").startswith("/accounts/login/?next=")
        assert sent_to_sign_in == (role == "stranger" and name not in PUBLIC), name
        assert (response.status_code == 403) == (role == "player" and name in STAFF), name
        assert response.status_code in (200, 302, 403, 405), name


def test_pages_are_uncached_under_a_strict_policy_that_they_obey(routes, desk, client):
    for name, path in routes.items():
        response = (client if name in PUBLIC else desk).get(path)
        policy = response["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy
        assert {"'self'", "ws://testserver", "wss://testserver"} == set(
            re.search("connect-src ([^;]+)", policy)[1].split()
        )
        assert "no-store" in response["Cache-Control"], name
        assert not re.search(r"<script>|<style|\s(style|on[a-z]+)=", response.text), name


def test_nothing_changes_on_a_get(routes, desk):
    for name in ("table_action", "revoke_invitation", "reset_link"):
        assert desk.get(routes[name]).status_code == 405


def test_error_pages(desk):
    answers = {
        "There is nothing here": (404, desk.get("/nowhere/")),
        "could not read that": (400, desk.get("/", headers={"host": "elsewhere.example"})),
        "form has expired": (403, Client(enforce_csrf_checks=True).post("/accounts/login/")),
    }
    for words, (status, response) in answers.items():
        assert response.status_code == status
        assert words in response.text
        assert "Content-Security-Policy" in response


def test_the_500_page_needs_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in render_to_string("500.html")


def test_only_the_demo_says_that_it_is_one(desk, settings):
    assert "play chips" not in desk.get("/").text
    settings.DEMO = True
    assert "demo room with play chips" in desk.get("/").text
