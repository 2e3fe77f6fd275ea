"""Changing one game, and telling those who signed up. The caller holds the game's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta, tzinfo

from django.db import transaction

from casino.clock import room_time
from casino.core.errors import Invalid, Refused
from casino.notifications.outbox import notify
from casino.players.actors import Actor
from casino.players.models import Player
from tables.tournaments.directing.notices import in_words

from . import recurrence, tournaments
from .models import ScheduledGame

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
        raise Invalid({field: f"There is no {at:%H:%M} on that date in {zone}: the clocks go forward over it."})
    if recurrence.moment(day, at, zone) <= room_time.now():
        raise Invalid({field: f"That time has passed: it is {room_time.now().astimezone(zone):%H:%M} in {zone}."})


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


def retime(game: ScheduledGame, starts_at: datetime, closes_at: datetime | None, actor: Actor) -> None:
    if (starts_at, closes_at) == (game.starts_at, game.closes_at):
        return
    was, game.starts_at, game.closes_at = game.starts_at, starts_at, closes_at
    game.revision += 1
    if was == starts_at:
        tell(game, "{game} on {start} now closes at {close}.")
    else:
        game.reminded = False
        tournaments.update(game, actor, starts_at=starts_at)
        tell(game, "{game} has moved to {start}. Your seat is still reserved.")
    save(game)


def call_off(game: ScheduledGame, status: ScheduledGame.Status, why: str, actor: Actor) -> None:
    """Reservations are kept, so that their holders' schedules and calendars show what became of the game."""
    game.status, game.why_off = status, why
    game.revision += 1
    tournaments.cancel(game, actor)
    tell(game, "{game} on {start} is called off. {game.why_off}")
    save(game)


def bring_back(game: ScheduledGame) -> None:
    """Reinstates a game. Players who were told that it was off must sign up again."""
    game.status, game.why_off, game.reminded, game.tournament = ScheduledGame.Status.PLANNED, "", False, None
    game.revision += 1
    tell(game, "{game} on {start} is back on. Reserve again if you can still come.")
    game.reservations.all().delete()
    save(game)


def sign_ups(game: ScheduledGame) -> int:
    return game.tournament.entry_count if game.tournament else game.reservations.count()


def tell(game: ScheduledGame, news: str, *, about: str = "change") -> None:
    """Once for each revision. `news` may name the {game}, and its {start} and {close} in each reader's own time."""
    for player in Player.objects.filter(reservations__game=game).order_by("pk"):
        if not player.play_restriction():
            close = f"{(game.closes_at or game.starts_at).astimezone(player.zone):%H:%M}"
            text = news.format(game=game, start=in_words(game.starts_at, player.zone), close=close)
            notify(player.pk, text, game.get_absolute_url(), key=f"game:{game.pk}:{game.revision}:{about}")
