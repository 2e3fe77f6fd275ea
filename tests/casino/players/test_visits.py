from datetime import UTC, datetime

import pytest
from django.test import Client
from django.utils import timezone

from casino.notifications.models import Notice
from casino.players.hashed import networks
from casino.players.models import Address
from casino.room.models import Room
from tests.support.factories import make_player

pytestmark = pytest.mark.django_db


def test_times_follow_the_room_then_the_browser_then_the_players_choice(client):
    player = make_player()
    Room.change(time_zone="Europe/Paris")
    Notice.objects.create(player=player, key="k", text="Hello", created_at=datetime(2027, 1, 1, 12, tzinfo=UTC))
    client.force_login(player)
    for cookie, shown in [("../../etc", "13:00"), ("Asia/Calcutta", "17:30"), ("Asia/Tokyo", "17:30")]:
        client.cookies["time_zone"] = cookie
        assert f"1 Jan 2027, {shown}" in client.get("/notices/").text
    client.post("/accounts/details/", {"time_zone": "America/New_York"})
    assert "1 Jan 2027, 07:00" in client.get("/notices/").text


def test_players_who_share_an_address_are_found_and_then_forgotten():
    ids = []
    for address in ["192.0.2.1", "::ffff:192.0.2.1", "2001:db8::1", "2001:db8::2", "2001:db8:1::1", "", ""]:
        client, player = Client(REMOTE_ADDR=address), make_player()
        client.force_login(player)
        client.get("/")
        ids.append(player.pk)
    assert networks.groups_sharing(ids) == [set(ids[:2]), set(ids[2:4])]
    assert [each.pk for each in networks.players_sharing_with(ids[0])] == [ids[1]]
    Address.objects.filter(player=ids[0]).update(seen_at=timezone.now() - networks.RETENTION)
    assert networks.groups_sharing(ids[:3]) == []
    networks.forget_old()
    assert Address.objects.count() == 4


def test_an_address_cannot_be_found_without_the_secret_key(settings):
    before = networks.digest("192.0.2.1")
    settings.SECRET_KEY = "another"
    assert networks.digest("192.0.2.1") != before
