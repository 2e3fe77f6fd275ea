"""Publishing, changing and ending a series. `when` holds fields of Series, and `setup` its tables' or tournaments'."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.forms import model_to_dict
from django.template.defaultfilters import pluralize

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.db.errors import validating
from casino.core.errors import Invalid, Refused
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from casino.room.models import Room
from tables.models import Table

from . import games, tournaments
from .models import ScheduledGame, Series

HORIZON = timedelta(weeks=8)
TO_COME = (ScheduledGame.Status.PLANNED, ScheduledGame.Status.SKIPPED, ScheduledGame.Status.DROPPED)


class NeedsConsent(Refused):
    """The change would call off dates for which players have signed up."""


@transaction.atomic
def publish(*, kind: str, setup: dict[str, Any], key: UUID, actor: Actor, **when: Any) -> Series:
    """Once for each key."""
    require(actor, Can.RUN_SCHEDULE)
    if published := Series.objects.filter(key=key).first():
        return published
    draft = Series(kind=kind, setup=setup, time_zone=Room.current().time_zone, **when)
    _check(draft, new_start=True)
    fields = {name: getattr(draft, name) for name in ("kind", "setup", "time_zone", *when)}
    series, created = Series.objects.get_or_create(key=key, defaults=fields)
    if created:
        plan(series, room_time.now())
        if not series.games.exists():
            raise Invalid({"last_date": "None of those weekdays is still to come between these dates."})
        log.record(actor=actor, action=Action.SERIES_PUBLISHED, target=series, after=_terms(series))
    return series


@transaction.atomic
def change(*, series_id: int, setup: dict[str, Any], actor: Actor, consent: bool = False, **when: Any) -> None:
    """Applies to the dates still to come, and tells their players."""
    require(actor, Can.RUN_SCHEDULE)
    series = locked(series_id)
    if series.ended:
        raise Refused("This series has ended. Publish a new one.")
    to_come, before, old = _to_come(series), _terms(series), Series.objects.get(pk=series_id)
    for name, value in {**when, "setup": setup, "time_zone": Room.current().time_zone}.items():
        setattr(series, name, value)
    watched = ["first_date"] if series.weekdays else ["first_date", "starts", "time_zone", "weekdays"]
    _check(series, new_start=any(getattr(series, name) != getattr(old, name) for name in watched))
    if not old.weekdays and not series.weekdays and series.span(series.first_date)[0] != old.span(old.first_date)[0]:
        _follow_one_off(series, [game for game in to_come if game.date == old.first_date])
    gone = [game for game in to_come if game.date not in series.dates(game.date)]
    if not consent and (lost := sum(games.sign_ups(game) for game in gone if not game.is_off)):
        raise NeedsConsent(f"This calls off dates with {lost} sign-up{pluralize(lost)}. Those players will be told.")
    changed = {name: value for name, value in series.setup.items() if old.setup.get(name) != value}
    for game in to_come:
        if game in gone:
            _drop(game, "This date is no longer on the schedule.", actor)
        else:
            _bring_up_to_date(game, actor, changed)
    plan(series, room_time.now())
    if before != (after := _terms(series)):
        log.record(actor=actor, action=Action.SERIES_CHANGED, target=series, before=before, after=after)


@transaction.atomic
def end(*, series_id: int, actor: Actor) -> None:
    """Calls off every date still to come, and tells its players. A game that has started plays on."""
    require(actor, Can.RUN_SCHEDULE)
    series = locked(series_id)
    if series.ended:
        return
    for game in _to_come(series):
        _drop(game, "The room has taken it off the schedule.", actor)
    series.ended, series.due_at = True, None
    series.save()
    log.record(actor=actor, action=Action.SERIES_ENDED, target=series)


def locked(series_id: int) -> Series:
    return Series.objects.select_for_update(no_key=True).get(pk=series_id)


def plan(series: Series, now: datetime) -> None:
    """Makes the games that come within the horizon, and saves the series. The caller holds its lock."""
    today = now.astimezone(series.zone).date()
    horizon = max(today, series.first_date) + HORIZON
    planned = set(series.games.filter(date__gte=today).values_list("date", flat=True))
    for day in series.dates(horizon):
        if day >= today and day not in planned and (span := series.span(day))[0] > now:
            games.save(ScheduledGame(series=series, date=day, starts_at=span[0], closes_at=span[1]))
    goes_on = series.weekdays and (series.last_date is None or series.last_date > horizon)
    series.due_at = now.timestamp() + room_time.DAY if goes_on else None
    series.save()


def _check(series: Series, *, new_start: bool) -> None:
    with validating():
        series.clean_fields(exclude=["setup"])
    series.weekdays = sorted(set(series.weekdays))
    if not series.weekdays:
        series.last_date = None
    if new_start:
        games.check_date(series.first_date, series.zone, "first_date")
        if not series.weekdays:
            games.check_time(series.first_date, series.starts, series.zone, "starts")
    if series.last_date and series.last_date < series.first_date:
        raise Invalid({"last_date": "The last date cannot be before the first."})
    if series.is_cash:
        _check_cash(series)
    else:
        tournaments.check(series)


def _check_cash(series: Series) -> None:
    table = Table(**series.setup)
    with validating():
        table.full_clean()
    series.setup = model_to_dict(table, exclude=["id"])
    if series.closes in (None, series.starts):
        raise Invalid({"closes": "Give a closing time that differs from the start."})
    if series.min_players > table.seats:
        raise Invalid({"min_players": f"The table has only {table.seats} seats."})


def _to_come(series: Series) -> list[ScheduledGame]:
    waiting = Q(status=ScheduledGame.Status.PLANNED) | Q(status__in=TO_COME, starts_at__gt=room_time.now())
    found = list(series.games.filter(waiting).select_for_update(no_key=True).order_by("pk"))
    for game in found:
        tournaments.catch_up(game)
    return [game for game in found if game.status in TO_COME]


def _follow_one_off(series: Series, its_games: list[ScheduledGame]) -> None:
    """A one-off with a new date is the same game, with the same players and the same entry in their calendars."""
    for game in its_games:
        if not series.games.filter(date=series.first_date).exclude(pk=game.pk).exists():
            game.date, game.moved = series.first_date, False


def _drop(game: ScheduledGame, why: str, actor: Actor) -> None:
    if game.status == ScheduledGame.Status.PLANNED:
        games.call_off(game, ScheduledGame.Status.DROPPED, why, actor)
    else:
        game.status = ScheduledGame.Status.DROPPED
        games.save(game)


def _bring_up_to_date(game: ScheduledGame, actor: Actor, changed: dict[str, Any]) -> None:
    span = game.series.span(game.date)
    game.moved |= span[0] != game.starts_at and span[0] <= room_time.now()  # too late to start it earlier
    if game.is_off:
        if not game.moved:
            game.starts_at, game.closes_at = span
        if game.status == ScheduledGame.Status.DROPPED:
            games.bring_back(game)
    else:
        if not game.moved:
            games.retime(game, *span, actor)
        if changed and game.series.is_cash:
            _tell_of_new_setup(game)
        elif changed:
            tournaments.update(game, actor, **changed)
    games.save(game)


def _tell_of_new_setup(game: ScheduledGame) -> None:
    if (reserved := game.reservations.count()) > game.series.setup["seats"]:
        raise Invalid({"seats": f"{reserved} seats are already reserved for {game.date.day} {game.date:%B}."})
    game.revision += 1
    games.tell(game, "The details of {game} on {start} have changed. Your seat is still reserved.")


def _terms(series: Series) -> dict[str, Any]:
    return {**series.setup, **model_to_dict(series, exclude=["id"]), "time_zone": series.time_zone}
