from datetime import timedelta
from types import SimpleNamespace

from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from casino.membership.tasks import forget_old_visits
from casino.players import sessions
from casino.players.models import Player
from casino.players.session_store import SessionStore, digest
from tests.support.factories import make_player
from tests.support.live_room import cookie_for


def test_a_session_outlives_the_name_of_its_backend(db, client):
    player = make_player()
    client.force_login(player, backend="allauth.account.auth_backends.AuthenticationBackend")
    assert client.get("/account/").context["user"] == player


def test_a_crowd_is_identified_as_django_would_identify_each(db, django_assert_num_queries):
    welcome, expired, changed, barred, forged, ended = players = [make_player() for _ in range(6)]
    keys = {player: cookie_for(player)[1] for player in players}
    Session.objects.filter(pk=digest(keys[expired])).update(expire_date=timezone.now() - timedelta(seconds=1))
    Session.objects.filter(pk=digest(keys[forged])).update(session_data="not encrypted by the room")
    Player.objects.filter(pk=changed.pk).update(password="another")
    Player.objects.filter(pk=barred.pk).update(status=Player.Status.BARRED)
    sessions.end_all(ended.pk)
    visitor = SessionStore()
    visitor.create()
    crowd = [*keys.values(), visitor.session_key, "x" * 32, "", keys[welcome]]

    with django_assert_num_queries(2):
        identified = [each.player_id or None for each in sessions.identify([*crowd, "nul\0" * 8])]

    assert identified == [welcome.pk, *[None] * 8, welcome.pk, None]
    one_by_one = [get_user(SimpleNamespace(session=SessionStore(key))) for key in crowd]
    assert [user.pk for user in one_by_one] == identified[:-1]


def test_signing_out_elsewhere_spares_one_session_and_reads_no_other(db):
    player = make_player()
    here, elsewhere, another = sessions.identify([cookie_for(each)[1] for each in (player, player, make_player())])
    queries = []
    with connection.execute_wrapper(lambda execute, *query: queries.append(query[:2]) or execute(*query)):
        sessions.end_all(player.pk, but=SessionStore(here.session_key))
    assert {digest(here.session_key) in params for sql, params in queries if "django_session" in sql} == {True}
    assert sessions.lapsed([here, elsewhere, another]) == {elsewhere}


def test_expired_sessions_are_removed(db):
    old, new = (cookie_for(make_player())[1] for _ in range(2))
    Session.objects.filter(pk=digest(old)).update(expire_date=timezone.now())
    forget_old_visits()
    assert Session.objects.get().pk == digest(new)


def test_a_session_is_never_saved_under_a_key_that_the_visitor_chose(db):
    """It fails too if Django changes the private names that the store uses."""
    session = SessionStore("chosen-by-the-visitor")
    session["note"] = "kept"
    session.save()
    assert session.session_key != "chosen-by-the-visitor"
    assert Session.objects.get().pk == digest(session.session_key)
    assert SessionStore(session.session_key)["note"] == "kept"
