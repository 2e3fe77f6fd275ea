from datetime import timedelta

import pytest
from django.utils import timezone

from gameplay.models import HandPlayer
from gameplay.table_page.play_session import current_session
from tables.models import Sitting, Table
from tests.support.factories import make_player, make_table

pytestmark = pytest.mark.django_db


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def sat(player, started, ended=None, kind="cash", net=0):
    table = make_table()
    Table.objects.filter(pk=table.pk).update(kind=kind)
    sitting = Sitting.objects.create(table=table, player=player, seat=1, stack=0, ended_at=ended and ago(ended))
    Sitting.objects.filter(pk=sitting.pk).update(started_at=ago(started))
    HandPlayer.objects.create(player=player, hand_id=0, table=table, ended_at=ago(started - 1), kind=kind, net=net)


def test_a_seat_that_was_kept_while_the_room_was_off_is_no_time_played():
    ann = make_player()
    sat(ann, 48 * 60, net=-400)
    session = current_session(ann.pk)
    assert (session["seconds"], session["net"]) == (0, 0)
    sat(ann, 11, net=50)
    session = current_session(ann.pk)
    assert (session["seconds"] // 60, session["net"]) == (10, 50)


def test_a_session_of_play_spans_tables_and_short_breaks():
    ann = make_player()
    sat(ann, 300, 125, net=5000)  # before a break of 35 minutes
    sat(ann, 130, 80, kind="practice", net=700)
    sat(ann, 90, 60, net=-300)
    sat(ann, 40, 20, kind="tournament", net=900)
    assert current_session(ann.pk) is None

    sat(ann, 10, net=50)
    session = current_session(ann.pk)
    assert (session["seconds"] // 60, session["net"]) == (90, -250)
