"""Changing one game, and telling those who signed up. The caller holds the game's lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta, tzinfo

from django.db import transaction

from casino.clock import room_time
from casino.core import formats
from casino.core.errors import Invalid, Refused
from casino.notifications.outbox import notify
from casino.notifications.push.models import Topic
from casino.players.models import Player
from casino.room.readers import in_room_formats
from tables.tournaments.directing.notices import in_words

from .. import recurrence
from ..models import ScheduledGame
from . import tournaments

REMINDER = timedelta(minutes=30)
REGISTRATION = timedelta(days=7)  # how long before its start a tournament is created
FURTHEST = timedelta(days=366)


@contextmanager
def locked(game_id: int) -> Iterator[ScheduledGame]:
    """Locks are taken in this order: a series, its games, their tables or tournaments."""
    with transaction.atomic():
        if not (game := ScheduledGame.objects.select_for_update(no_key=True).filter(pk=game_id).first()):
            raise Refused("There is no such game.")
        tournaments.catch_up(game)
        yield game


def check_date(day: date, zone: tzinfo, field: str) -> None:
    today = room_time.today(zone)
    if day < today:
        raise Invalid({field: "That date has passed."})
    if day > today + FURTHEST:
        raise Invalid({field: "The schedule reaches at most a year ahead."})


def check_time(day: date, at: time, zone: tzinfo, field: str) -> None:
    if not recurrence.exists(day, at, zone):
        raise Invalid({field: f"There is no {formats.when(at)} on that date in {zone}: the clocks go forward over it."})
    if recurrence.moment(day, at, zone) <= room_time.now():
        raise Invalid({field: f"That time has passed: it is {formats.when(room_time.now(), 'time', zone)} in {zone}."})


def next_due(game: ScheduledGame) -> float | None:
    if game.status != ScheduledGame.Status.PLANNED:
        at = game.closes_at if game.status == ScheduledGame.Status.RUNNING else None
    elif game.series.is_cash:
        at = game.starts_at if game.reminded else game.starts_at - REMINDER
    else:
        at = game.starts_at if game.tournament else game.starts_at - REGISTRATION
    return at.timestamp() if at else None


def save(game: ScheduledGame) -> None:
    game.due_at = next_due(game)
    game.save()


def call_off(game: ScheduledGame, why: str) -> None:
    """For the clock. Reservations are kept, so that their holders' schedules and calendars show what became of it."""
    game.status, game.why_off = ScheduledGame.Status.CALLED_OFF, why
    game.revision += 1
    tell(game, lambda zone: f"{title(game, zone)} is called off. {why}", push=Topic.GAME)


def sign_ups(game: ScheduledGame) -> int:
    return game.tournament.entry_count if game.tournament else game.reservations.count()


def title(game: ScheduledGame, zone: tzinfo) -> str:
    return f"{game} on {in_words(game.starts_at, zone)}"


@in_room_formats()
def tell(
    game: ScheduledGame, text: Callable[[tzinfo], str], *, about: str = "change", push: Topic | None = None
) -> set[int]:
    """Tells those with a reservation, once for each revision, and returns them. `text` is given each one's zone."""
    players = [each for each in Player.objects.filter(reservations__game=game) if not each.play_restriction()]
    key = f"game:{game.pk}:{game.revision}:{about}"
    for player in players:
        notify(player.pk, text(player.zone), game.get_absolute_url(), key=key, push=push)
    return {player.pk for player in players}
