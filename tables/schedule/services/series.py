"""Publishing, changing and ending a series. `when` holds fields of Series, and `setup` its tables' or tournaments'."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import transaction
from django.forms import model_to_dict

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core.db.errors import validating
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Invalid, Refused
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from casino.room.models import Room
from tables import guests
from tables.models import Table
from tables.services import set_guest_list

from ..models import ScheduledGame, SeatReservation, Series
from . import chat_posts, games, tournaments, twins
from .edits import Changes, Edit


@one_at_a_time("publishing series")
def publish(*, kind: str, setup: dict[str, Any], key: UUID, actor: Actor, **when: Any) -> Series:
    """Once for each key. A twin of a published game is refused, so a second tab makes none."""
    require(actor, Can.RUN_SCHEDULE)
    if published := Series.objects.filter(key=key).first():
        return published.as_repeat()
    draft = Series(key=key, kind=kind, setup=setup, time_zone=Room.current().time_zone, **when)
    _check(draft, new_start=True)
    guests.match_setting(draft)
    draft.save()
    with twins.refused(str(draft)):
        (edit := Edit(draft.pk, actor)).apply()
    if not edit.games:
        raise Invalid({"last_date": "None of those weekdays is still to come between these dates."})
    log.record(actor=actor, action=Action.SERIES_PUBLISHED, target=edit.series, after=_terms(edit.series))
    chat_posts.published(edit.series)
    return edit.series


@transaction.atomic
def change(
    *, series_id: int, setup: dict[str, Any], actor: Actor, consent: Collection[int] = (), **when: Any
) -> Changes:
    """Applies to the dates still to come. `consent` has the games that may be called off despite their sign-ups."""
    require(actor, Can.RUN_SCHEDULE)
    edit = Edit(series_id, actor)
    series, old = edit.series, edit.old
    if series.ended:
        raise Refused("This series has ended. Publish a new one.")
    for name, value in {**when, "setup": setup, "time_zone": Room.current().time_zone}.items():
        setattr(series, name, value)
    watched = ["first_date"] if series.weekdays else ["first_date", "starts", "time_zone", "weekdays"]
    new_start = any(getattr(series, name) != getattr(old, name) for name in watched)
    _check(series, new_start=new_start)
    _match_guests(edit)
    with twins.refused(str(series)):
        changes = edit.apply(consent)
    if new_start and not series.weekdays and not edit.to_come:
        raise Invalid({"first_date": f"{series} has already had its game on that date. Publish a new one."})
    if (before := _terms(old)) != (after := _terms(series)):
        changes.changed = True
        log.record(actor=actor, action=Action.SERIES_CHANGED, target=series, before=before, after=after)
    return changes


@transaction.atomic
def end(*, series_id: int, actor: Actor) -> Changes:
    """Calls off every date still to come, and tells its players. A game that has started plays on."""
    require(actor, Can.RUN_SCHEDULE)
    if (edit := Edit(series_id, actor)).series.ended:
        return Changes()
    edit.series.ended = True
    changes = edit.apply()
    changes.changed = True
    log.record(actor=actor, action=Action.SERIES_ENDED, target=edit.series)
    return changes


def _match_guests(edit: Edit) -> None:
    """Unlike its other settings, this one also applies to the tables of a date that is being played."""
    series = edit.series
    reserved = SeatReservation.objects.to_come().filter(game__series=series)
    guests.match_setting(series, reserved.values_list("player", flat=True))
    if series.private != edit.old.private:
        running = Table.objects.filter(games__series=series, games__status=ScheduledGame.Status.RUNNING)
        for table_id in running.order_by("pk").values_list("pk", flat=True):
            set_guest_list(table_id=table_id, guest_list=series.guest_list)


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


def _terms(series: Series) -> dict[str, Any]:
    return {**series.setup, **model_to_dict(series, exclude=["id"]), "time_zone": series.time_zone}
