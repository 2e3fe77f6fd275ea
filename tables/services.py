"""Opening, changing and closing tables. Each checks the actor's role, and logs what staff do.

The floor's orders return whether they changed anything, and refuse a table that is in no state for them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import Any

from django.db import transaction
from django.db.models import Case, F, When
from django.forms import model_to_dict

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.db.errors import validating
from casino.core.db.locks import one_at_a_time
from casino.core.db.prepared import Prepared
from casino.core.errors import Invalid, Refused
from casino.ledger import accounts
from casino.notifications.outbox import notify, notify_all
from casino.players.access import require
from casino.players.actors import SYSTEM, Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who

from . import guests
from .models import Drain, GuestList, Sitting, Table

AT_ONCE = 0.0
CALL = {"due_at": AT_ONCE, "look_at": AT_ONCE}
WAKE = {"version": F("version") + 1, **CALL}  # outdates every copy of the state, and calls the dealer
CALL_WAITLIST = {"waitlist_due": Case(When(waitlist_due__isnull=False, then=True))}


def lock(table_id: int) -> Table:
    """Locks the table until the caller's transaction ends, and marks it due so that its dealer reads it again."""
    if not Table.objects.filter(pk=table_id).update(**WAKE, **CALL_WAITLIST):
        raise Refused("There is no such table.")
    return without_state(table_id)


def without_state(table_id: int) -> Table:
    return Prepared(lambda pk: Table.objects.defer("state").filter(pk=pk), table_id)[0]


@contextmanager
def lock_for_change(table_id: int) -> Iterator[Table]:
    with transaction.atomic():
        yield lock(table_id)


def require_cash(table: Table) -> None:
    if table.kind != Table.Kind.CASH:
        raise Refused(f"This is a {table.kind} table, not a cash table.")


def require_open(table: Table) -> None:
    if table.status != Table.Status.OPEN:
        raise Refused(f"This table is {table.status}.")


def require_undrained() -> None:
    if Prepared(lambda: Drain.objects.values_list("pk")):
        raise Refused("The room has stopped for maintenance. Try again once it is back.")


@transaction.atomic
def open_table(*, actor: Actor, **settings: Any) -> Table:
    require(actor, Can.RUN_TABLES)
    table = Table(**settings)
    with validating():
        table.full_clean()
    if actor != SYSTEM:  # the schedule asks for a free name
        _require_free_name(table)
    guests.match_setting(table)
    table.save()
    table.rake_account = accounts.rake(table.pk)
    table.save(update_fields=["rake_account"])
    if actor != SYSTEM:
        log.record(actor=actor, action=Action.TABLE_OPENED, target=table, after=model_to_dict(table, exclude=["id"]))
    return table


def free_name(wanted: str) -> str:
    """That name, or else the same with the first number that no open table has."""
    with one_at_a_time("naming a table"):
        names = chain([wanted], (f"{wanted[: 39 - len(str(number))]} {number}" for number in count(2)))
        return next(name for name in names if not _is_taken(name))


def change_table(*, table_id: int, actor: Actor, why: str = "", **settings: Any) -> Table:
    """New terms apply from the next hand. The dealer sits out whoever must accept them first."""
    with _staff_change(table_id, actor, Action.TABLE_CHANGED, why) as table:
        require_cash(table)
        old_name, terms, was_private = table.name, table.terms, table.private
        for name, value in settings.items():
            setattr(table, name, value)
        with validating():
            table.full_clean(exclude=["state"])
        if table.name != old_name:
            _require_free_name(table)
        if taken := table.sittings.current().filter(seat__gt=table.seats).first():
            raise Invalid({"seats": f"Seat {taken.seat} is taken."})
        if table.private != was_private and table.games.filter(status="running").exists():
            raise Invalid({"private": "This table belongs to a scheduled game. Change that in its series."})
        guests.match_setting(table, _present(table))
        if table.terms != terms:
            table.sittings.current().filter(agreed__isnull=True).update(agreed=terms)
            staying = table.sittings.current().exclude(status=Sitting.Status.LEAVING)
            asked = [each.player_id for each in staying if each.must_accept(table)]
            text = f"The terms at {table} have changed. You sit out until you accept them."
            notify_all(asked, text, table.get_absolute_url(), key=f"terms:{table.pk}:{table.version}", mail=False)
    return table


def set_guest_list(*, table_id: int, guest_list: GuestList | None) -> None:
    """For the table's series, which checks the role and logs the change."""
    with lock_for_change(table_id) as table:
        table.private, table.guest_list = bool(guest_list), guest_list
        guests.match_setting(table, _present(table))
        table.save(update_fields=["private", "guest_list"])


def _present(table: Table) -> list[int]:
    """The players who sit at it or wait for it."""
    places = (table.sittings.current(), table.waitlist_spots.all())
    return [pk for rows in places for pk in rows.values_list("player", flat=True)]


def pause_table(*, table_id: int, actor: Actor, why: str = "") -> bool:
    """The hand in progress is played out on its usual clock. Then nothing is dealt, and nobody is stood up."""
    with _staff_change(table_id, actor, Action.TABLE_PAUSED, why) as table:
        _require_floor_may_change(table)
        require_open(table)
        if table.paused:
            return False
        table.paused = True
    return True


def resume_table(*, table_id: int, actor: Actor, why: str = "") -> bool:
    with _staff_change(table_id, actor, Action.TABLE_RESUMED, why) as table:
        require_open(table)
        if not table.paused:
            return False
        require_undrained()
        table.paused, table.resumed_at = False, room_time.time()
    return True


def close_table(*, table_id: int, actor: Actor, why: str = "") -> bool:
    """The hand in progress is played out, and then every stack goes back to its wallet. A frozen table stays frozen."""
    with _staff_change(table_id, actor, Action.TABLE_CLOSED, why) as table:
        _require_floor_may_change(table, allow_frozen=True)
        if (table.thaws_to if table.status == Table.Status.FROZEN else table.status) != Table.Status.OPEN:
            return False
        status = Table.Status.CLOSING if table.sittings.current().exists() else Table.Status.CLOSED
        if table.status == Table.Status.FROZEN:
            table.thaws_to = status
        else:
            table.status = status
        table.paused = False
    return True


def reopen_table(*, table_id: int, actor: Actor, why: str = "") -> bool:
    with _staff_change(table_id, actor, Action.TABLE_REOPENED, why) as table:
        _require_floor_may_change(table)
        if table.paused:
            raise Refused("This table is paused, not closed. Resume it to deal again.")
        if table.status == Table.Status.OPEN:
            return False
        if table.status == Table.Status.CLOSED:
            _require_free_name(table, "Rename this one in its settings, and then reopen it.")
        table.status = Table.Status.OPEN
    return True


def freeze_table(*, table_id: int, reason: str) -> None:
    """Stops all play and seating at this table until the floor thaws it."""
    with lock_for_change(table_id) as table:
        row = Table.objects.filter(pk=table_id)
        row.update(status=Table.Status.FROZEN, frozen_reason=reason[:200], due_at=None)
        if table.status != Table.Status.FROZEN:
            row.update(thaws_to=table.status)
            text = f"{table} has failed a check and is frozen. {reason[:200]}"
            notify_all(staff_who(Can.RUN_TABLES), text, table.floor_url, key=f"frozen:{table_id}:{table.version}")


def thaw_table(*, table_id: int, actor: Actor, why: str = "") -> bool:
    """It is open, closing or closed as before, with a fresh turn clock. If the fault remains, it freezes again."""
    with _staff_change(table_id, actor, Action.TABLE_UNFROZEN, why) as table:
        if table.status != Table.Status.FROZEN:
            return False
        table.status, table.frozen_reason, table.resumed_at = table.thaws_to, "", room_time.time()
    return True


def remove_player(*, table_id: int, sitting_id: int, actor: Player, why: str = "") -> bool:
    """They leave as any player does, but cannot take it back, nor sit at this table again for an hour."""
    require(actor, Can.RUN_TABLES)
    with lock_for_change(table_id) as table:
        _require_floor_may_change(table, allow_frozen=True)
        sittings = table.sittings.filter(pk=sitting_id)
        if sittings.filter(removed=True).exists():
            return False
        if not (sitting := sittings.current().first()):
            raise Refused("That player has already left the seat.")
        sittings.update(status=Sitting.Status.LEAVING, removed=True)
        text = f"The floor has removed you from {table}. You cannot sit there again for an hour."
        notify(sitting.player_id, text, key=f"unseated:{sitting_id}")
        log.record(
            actor=actor,
            action=Action.TABLE_PLAYER_REMOVED,
            target=table,
            player_id=sitting.player_id,
            before={"status": sitting.status, "seat": sitting.seat, "stack": sitting.stack},
            after={"status": Sitting.Status.LEAVING},
            why=why,
        )
    return True


@contextmanager
def _staff_change(table_id: int, actor: Actor, action: Action, why: str) -> Iterator[Table]:
    """Saves what is done to the table. A repeat changes nothing, and so logs nothing."""
    require(actor, Can.RUN_TABLES)
    with lock_for_change(table_id) as table:
        before = _logged_values(table)
        yield table
        table.save()
        if (after := _logged_values(table)) == before:
            table.as_repeat()
        elif actor != SYSTEM:
            log.record(actor=actor, action=action, target=table, before=before, after=after, why=why)


def _logged_values(table: Table) -> dict[str, Any]:
    return model_to_dict(table) | {
        "status": table.status,
        "once_resumed": table.thaws_to,
        "paused": table.paused,
        "fault": table.frozen_reason,
    }


def _require_free_name(table: Table, advice: str = "Choose another name.") -> None:
    """Players tell tables apart by name. This also stops a form that is sent twice from opening two."""
    with one_at_a_time("naming a table"):  # held until the caller's transaction ends
        if _is_taken(table.name):
            raise Invalid({"name": f"A table named {table} is already open. {advice}"})


def _is_taken(name: str) -> bool:
    return Table.objects.filter(name=name, kind=Table.Kind.CASH, status__in=Table.UNCLOSED).exists()


def _require_floor_may_change(table: Table, allow_frozen: bool = False) -> None:
    if table.kind == Table.Kind.TOURNAMENT:
        raise Refused("A tournament runs its own tables. Use its page.")
    if not allow_frozen and table.status == Table.Status.FROZEN:
        raise Refused("This table is frozen. Resume it or void its hand first.")
