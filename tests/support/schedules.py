"""Series and reservations for tests."""

from datetime import time, timedelta
from uuid import uuid4

from django.forms import model_to_dict
from django.utils import timezone

from casino.clock import conditions
from casino.clock.tick import Tick
from casino.notifications.models import Notice
from casino.players.actors import SYSTEM
from tables.schedule import selectors
from tables.schedule.services import reservations, series
from tables.schedule.timers import HAS_WORK, SCHEDULE
from tests.support.factories import make_player


def make_series(setup=(), kind="cash", **when):
    """By default one cash game, tomorrow evening."""
    tomorrow = timezone.localdate() + timedelta(days=1)
    when = {"first_date": tomorrow, "starts": time(19), "closes": time(23), "key": uuid4(), "actor": SYSTEM} | when
    return series.publish(kind=kind, setup={"name": "Night Game"} | dict(setup), **when)


def change_series(published, setup=(), **changes):
    """As from a form that has just been opened."""
    published, _ = selectors.with_dates(fresh(published))
    when = model_to_dict(published, exclude=["id"]) | {"actor": SYSTEM} | changes
    return series.change(series_id=published.pk, setup=published.setup | dict(setup), **when)


def games_of(published):
    return list(published.games.order_by("date"))


def reserve(game, count, **fields):
    players = [make_player(chips=1000, **fields) for _ in range(count)]
    for player in players:
        reservations.reserve(game_id=game.pk, player_id=player.pk)
    return players


def told(player):
    return list(Notice.objects.filter(player=player).order_by("pk").values_list("text", flat=True))


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def run_schedule_at(moment):
    tick = Tick(moment.timestamp())
    if conditions.ask([HAS_WORK], tick.now) == [True]:
        for timer in SCHEDULE:
            timer.run(tick)
