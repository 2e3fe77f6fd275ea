"""Every route, for a stranger, a player and each role."""

import re
from uuid import uuid4

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.urls import get_resolver, reverse

from casino.accounting.rollup.update import update_books
from casino.membership.services import invite
from harness.routes import patterns
from tables.models import Table
from tables.schedule.pages.ical import feed_key
from tables.seasons import services as seasons
from tables.tournaments.services.managing import share_clock
from tests.casino.accounting.api.calling import integrations
from tests.casino.cashier.cage import busy_cage
from tests.support.factories import make_player, make_staff, make_table, make_tournament
from tests.support.playing import disputed_hand
from tests.support.pushes import make_group_chat, subscribed
from tests.support.schedules import fresh, make_series

pytestmark = pytest.mark.django_db

ROLES = ["manager", "floor", "cashier", "auditor"]
PUBLIC, PLAYERS = " ".join(["stranger", "player", *ROLES]), " ".join(["player", *ROLES])

# Who gets in, and the routes that they get into. Written out, so that a slip in the roles' capabilities shows.
AUDIENCES = [
    (PUBLIC, "setup join account_signup account_login account_logout account_inactive"),
    (PUBLIC, "account_reset_password_from_key mfa_authenticate awaiting_approval"),
    (PLAYERS, "lobby table wallet notices account account_change_password mfa_index"),
    (PLAYERS, "mfa_activate_totp mfa_deactivate_totp mfa_view_recovery_codes mfa_generate_recovery_codes"),
    (PLAYERS, "mfa_add_webauthn remove_passkey"),
    (PLAYERS, "account_reauthenticate own_details confirm_email limits start_break close_account"),
    ("manager", "room_settings staff admin:index admin:app_list admin:jsi18n"),
    ("manager", "backups back_up_now download_backup"),
    ("manager", "admin:room_room_changelist admin:room_room_change"),
    ("manager", "admin:tables_table_changelist admin:tables_table_add admin:tables_table_change"),
    (PUBLIC, "calendar_feed"),
    (PLAYERS, "start_practice rules table_rules"),
    (PLAYERS, "schedule game answer_game answer_tournament game_calendar tournament_calendar leave_waitlist"),
    ("manager floor", "planner publish_cash publish_tournament series edit_series end_series"),
    ("manager floor", "move_game skip_game restore_game nudge_game nudge_tournament"),
    (PLAYERS, "call_for_players"),
    (PLAYERS, "tournaments tournament_results leaderboard tournament tournament_clock"),
    (PLAYERS, "seasons season download_season all_time accept_guest_link"),
    (PUBLIC, "shared_season shared_clock"),
    ("manager floor", "new_season edit_season season_example season_final season_action"),
    ("manager floor", "guest_list guest_list_action share_clock"),
    (PLAYERS, "tournament_action tournament_participation"),
    ("manager floor", "new_tournament edit_tournament tournament_controls tournament_estimate"),
    ("manager floor", "structures new_structure edit_structure copy_structure delete_structure"),
    ("manager auditor", "log"),
    ("manager auditor", "books report entries entry exports export month_end month_end_pack"),
    ("manager", "export_accounts"),
    (PLAYERS, "hands results own_statement download_hands hand download_hand raise_dispute fair_deal"),
    ("manager floor", "disputes dispute look_into compensate"),
    ("manager auditor", "decks open_deck"),
    ("manager floor cashier auditor", "players player player_results player_statement search"),
    ("manager floor cashier", "player_action"),
    ("manager floor", "invitations invitation approve_players revoke_invitation reset_link"),
    ("manager", "hide_first_steps"),
    ("manager floor auditor", "floor floor_table floor_charts flags floor_books ask_for_audit"),
    ("manager auditor", "overview overview_players overview_games weekly_summary"),
    ("manager floor", "open_table edit_table table_action room_action announce announce_at_table"),
    (PLAYERS, "own_play"),
    (PUBLIC, "manifest service_worker"),
    (PLAYERS, "push push_on push_state push_renew push_off push_test push_screen"),
    ("manager", "group_chats group_chat group_chat_test remove_group_chat"),
    ("manager cashier", "cashier cashier_window cash_out marker"),
    ("manager cashier auditor", "markers settle_up settlement"),
    (PLAYERS, "own_settlement"),
    (PLAYERS, "table_chips entry_chips withdraw_chip_request"),
    ("manager cashier", "chip_requests answer_chip_request new_batch batch"),
    ("manager floor cashier auditor", "receipts receipt approvals shifts shift"),
    ("manager floor cashier", "decide_approval"),
    ("manager", "import_players welcome_links"),
    (PUBLIC, "welcome"),
    ("manager", "api_keys revoke_key webhooks webhook webhook_action redeliver"),
]
AUDIENCE = {name: who.split() for who, names in AUDIENCES for name in names.split()}
POST_ONLY = {
    "decide_approval",
    "welcome_links",
    "player_action",
    "start_break",
    "table_action",
    "revoke_invitation",
    "reset_link",
}
ONLY_ONCE_SET_UP = {"mfa_deactivate_totp", "mfa_view_recovery_codes"}  # and 404 until then
POST_ONLY |= {"answer_game", "answer_tournament", "nudge_game", "nudge_tournament", "call_for_players"}
POST_ONLY |= {"leave_waitlist", "end_series", "skip_game", "restore_game"}
POST_ONLY |= {"raise_dispute", "look_into", "compensate", "open_deck"}
POST_ONLY |= {"tournament_action", "tournament_estimate", "delete_structure"}
POST_ONLY |= {"room_action", "ask_for_audit"}
POST_ONLY |= {"revoke_key", "webhook_action", "redeliver"}
POST_ONLY |= {"season_example", "season_action", "guest_list_action", "share_clock"}
POST_ONLY |= {"back_up_now"}
POST_ONLY |= {"start_practice"}
POST_ONLY |= {"answer_chip_request", "withdraw_chip_request"}
POST_ONLY |= {"approve_players", "hide_first_steps"}
POST_ONLY |= {"push_on", "push_renew", "push_off", "push_test", "push_screen"}
POST_ONLY |= {"group_chat_test", "remove_group_chat"}
SLOW = pytest.mark.slow(on_both=True)
HOSTILE = "<script>x</script>"


def shared_things(tournament_id, staff):
    season = seasons.create(actor=staff, key=uuid4(), name=HOSTILE, fund_use="final", event_ids=[tournament_id])
    seasons.share(actor=staff, season_id=season.pk, wanted=True)
    share_clock(actor=staff, tournament_id=tournament_id, wanted=True)
    guest_list = make_table(name=f"{HOSTILE}!", private=True).guest_list
    return {
        "season_id": season.pk,
        "share_token": fresh(season).share_token,
        "clock_token": season.events.get().clock_token,
        "list_id": guest_list.pk,
        "guest_token": guest_list.token,
    }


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
        "backup_name": "gone.backup.gz",
        "passkey_id": 1,
        "request_id": 1,
        "uidb36": "1",
        "key": "stale",
        "app_label": "tables",
        "game": "declare",
    }
    game = make_series({"name": HOSTILE}).games.get()
    values |= {"game_id": game.pk, "series_id": game.series_id, "feed_key": feed_key(staff)}
    values["tournament_id"] = make_tournament(name=HOSTILE, starts_at=game.starts_at).pk
    values |= busy_cage(HOSTILE)
    values |= disputed_hand(Table.objects.get(pk=values["table_id"]), HOSTILE)
    values["structure_id"] = make_tournament().structure_id
    values |= integrations(HOSTILE) | shared_things(values["tournament_id"], staff)
    values |= {"subscription_id": subscribed(staff).pk, "chat_id": make_group_chat(name=HOSTILE).pk}
    values |= {"report": "exceptions", "export": "journal", "entry_number": 1}
    update_books()
    values["object_id"] = values["table_id"]
    particular = {"tournament_action": {"action": "unregister"}} | {
        "room_action": {"action": "undrain"},
        "player_action": {"action": "note"},
    }
    particular |= {"answer_game": {"action": "out"}, "answer_tournament": {"action": "out"}}
    particular["webhook_action"] = {"action": "off"}
    particular |= {name: {"action": "share"} for name in ("season_action", "share_clock")}
    particular["guest_list_action"] = {"action": "invite"}
    return {
        name: reverse(name, kwargs={each: values[each] for each in parameters} | particular.get(name, {}))
        for name, parameters in patterns(get_resolver())
        if not name.startswith("api:")  # which takes keys, and has a test like this one of its own
    }


def visit(user, method, path):
    client = Client()
    if user:
        client.force_login(user)
    return getattr(client, method)(path)


def test_every_route_has_a_stated_audience(routes):
    assert set(routes) == set(AUDIENCE)


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize("who", ["stranger", "player", *(pytest.param(role, marks=SLOW) for role in ROLES)])
def test_who_gets_in(routes, who, method):
    user = make_staff(who) if who in ROLES else make_player() if who == "player" else None
    for name, path in routes.items():
        response = visit(user, method, path)
        sent_to_sign_in = response.get("Location", "").startswith("/accounts/login/?next=")
        assert sent_to_sign_in == (not user and who not in AUDIENCE[name]), name
        assert (response.status_code == 403) == bool(user and who not in AUDIENCE[name]), name
        assert response.status_code in (200, 302, 403, 405) or name in ONLY_ONCE_SET_UP, name


def test_no_staff_page_opens_without_two_factor_sign_in(routes):
    manager = make_player(role="manager")
    for name, path in routes.items():
        if "player" not in AUDIENCE[name]:
            assert visit(manager, "post", path).get("Location") == reverse("mfa_index"), name


@SLOW
@pytest.mark.parametrize("who", PLAYERS.split())
def test_no_page_offers_what_its_reader_may_not_open(routes, who):
    user = make_staff(who) if who in ROLES else make_player()
    barred = {path for name, path in routes.items() if who not in AUDIENCE[name]}
    for name, path in routes.items():
        assert not barred & set(
            re.findall(r'(?:href|action)="([^"?#]+)', visit(user, "get", path).getvalue().decode())
        ), name


def test_pages_are_uncached_under_a_strict_policy_that_they_obey(routes, staff_client, client):
    for name, path in routes.items():
        response = (client if "stranger" in AUDIENCE[name] else staff_client).get(path)
        policy = response["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy
        assert {"'self'", "ws://testserver", "wss://testserver"} == set(
            re.search("connect-src ([^;]+)", policy)[1].split()
        )
        assert "no-store" in response["Cache-Control"], name
        if response["Content-Type"].startswith("text/html"):
            assert not re.search(r"<script>|<style|\s(style|on[a-z]+)=", response.text), name


def test_nothing_changes_on_a_get(routes, staff_client):
    for name in POST_ONLY:
        assert staff_client.get(routes[name]).status_code == 405


def test_error_pages(staff_client):
    answers = {
        "There is nothing here": (404, staff_client.get("/nowhere/")),
        "could not read that": (400, staff_client.get("/", headers={"host": "elsewhere.example"})),
        "form has expired": (403, Client(enforce_csrf_checks=True).post("/accounts/login/")),
    }
    for words, (status, response) in answers.items():
        assert response.status_code == status
        assert words in response.text
        assert "Content-Security-Policy" in response


def test_the_500_page_needs_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in render_to_string("500.html")


def test_only_the_demo_says_that_it_is_one(staff_client, settings):
    assert "play chips" not in staff_client.get("/").text
    settings.DEMO = True
    assert "demo room with play chips" in staff_client.get("/").text
