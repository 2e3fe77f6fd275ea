from datetime import timedelta
from types import SimpleNamespace

from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone

from casino.players.door import identify
from casino.players.models import Player
from tests.factories import make_player
from tests.room import cookie_for


def test_a_crowd_is_identified_as_django_would_identify_each(db, django_assert_num_queries):
    welcome, expired, changed, barred, forged = players = [make_player() for _ in range(5)]
    keys = {player: cookie_for(player)[1] for player in players}
    Session.objects.filter(pk=keys[expired]).update(expire_date=timezone.now() - timedelta(seconds=1))
    Session.objects.filter(pk=keys[forged]).update(session_data="not signed by the room")
    Player.objects.filter(pk=changed.pk).update(password="another")
    Player.objects.filter(pk=barred.pk).update(status=Player.Status.BARRED)
    visitor = SessionStore()
    visitor.create()
    crowd = [*keys.values(), visitor.session_key, "x" * 32, "", keys[welcome]]

    with django_assert_num_queries(2):
        identified = identify([*crowd, "nul\0" * 8])

    assert identified == [welcome, *[None] * 7, welcome, None]
    one_by_one = [get_user(SimpleNamespace(session=SessionStore(key))) for key in crowd]
    assert [user.pk for user in one_by_one] == [player and player.pk for player in identified[:-1]]
