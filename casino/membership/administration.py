"""What staff decide about a person: their status, their role, their ID and the notes on them."""

from collections.abc import Collection
from typing import Any

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.forms import model_to_dict

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import NotAllowed, Refused
from casino.live import news
from casino.notifications.outbox import mark_dealt_with, notify_all
from casino.players import sessions
from casino.players.access import outranks, require
from casino.players.actors import Actor
from casino.players.models import Note, Player
from casino.players.roles import Can, Role
from casino.players.selectors import staff_who
from casino.room.models import Room

from . import email_confirmation, exclusions, signed_links

PENDING, ACTIVE = Player.Status.PENDING, Player.Status.ACTIVE
SUSPENDED, BARRED = Player.Status.SUSPENDED, Player.Status.BARRED

# Each change of status that there is, with its action in the log.
CHANGES: dict[tuple[str, str], Action] = {
    (PENDING, ACTIVE): Action.PLAYER_APPROVED,
    (ACTIVE, SUSPENDED): Action.PLAYER_SUSPENDED,
    (ACTIVE, BARRED): Action.PLAYER_BARRED,
    (SUSPENDED, BARRED): Action.PLAYER_BARRED,
    (SUSPENDED, ACTIVE): Action.PLAYER_REINSTATED,
    (BARRED, ACTIVE): Action.PLAYER_REINSTATED,
}


def locked(player_id: int) -> Player:
    """A person whose account is not closed, held until the caller's transaction ends."""
    if player := Player.objects.people().select_for_update(no_key=True).filter(pk=player_id).first():
        return player
    raise Refused("That account is closed.")


def allowed_statuses(*, player: Player, actor: Player) -> list[str]:
    """The statuses to which this member of staff may change this player."""
    if player == actor or not outranks(actor, player):
        return []
    changes = [change for change in CHANGES if BARRED not in change or actor.can(Can.BAR_PLAYERS)]
    return [new for old, new in changes if old == player.status]


def joining_key(applicant: Player) -> str:
    """Of the staff's notices that they ask to join."""
    return f"asks-to-join:{applicant.pk}"


def mark_answered(*applicants: Player) -> None:
    mark_dealt_with(staff_who(Can.MANAGE_PLAYERS), *map(joining_key, applicants))


def require_status(player: Player, shown: str) -> None:
    """`shown` is the status on the page that asks, if it showed one."""
    if shown and shown != player.status:
        raise _status_has_changed(player)


def _status_has_changed(player: Player) -> Refused:
    return Refused(f"{player} is now {player.get_status_display().lower()}, so nothing was changed.")


@transaction.atomic
def set_status(*, player_id: int, status: str, why: str, actor: Player, shown: str = "") -> bool:
    """Whoever is no longer active is signed out everywhere, and a task unseats them."""
    require(actor, Can.MANAGE_PLAYERS)
    player = _locked_with_the_managers(player_id)
    if player.status == status:
        return False
    require_status(player, shown)
    if (player.status, status) not in CHANGES:
        raise _status_has_changed(player)
    if player.status == PENDING:
        return bool(approve(player_ids=[player_id], why=why, actor=actor))
    _require_allowed(player, status, actor)
    if not why:
        raise Refused("Give a reason.")
    _keep_a_manager(player)
    _change(player, CHANGES[player.status, status], actor, why, status=status)
    signed_links.end_all(player)
    if status != ACTIVE:
        sessions.end_all(player.pk)
    return True


@transaction.atomic
def approve(*, player_ids: Collection[int], why: str = "", actor: Player) -> int:
    """Approves those of these who are still waiting, and returns how many that was."""
    require(actor, Can.MANAGE_PLAYERS)
    Room.change()  # the lock that every change of status takes first
    waiting = Player.objects.filter(pk__in=player_ids, status=PENDING)
    if not (applicants := list(waiting.select_for_update(no_key=True).order_by("pk"))):
        return 0
    for each in applicants:
        _require_allowed(each, ACTIVE, actor)
    ids = [each.pk for each in applicants]
    notify_all(ids, "Welcome. Your account is approved, and you can take a seat.", "/", key="approved")
    mark_answered(*applicants)
    Player.objects.filter(pk__in=ids).update(status=ACTIVE)
    change: dict[str, Any] = {"before": {"status": PENDING}, "after": {"status": ACTIVE}, "why": why}
    log.record_all(
        [log.draft(actor=actor, action=Action.PLAYER_APPROVED, target=each, **change) for each in applicants]
    )
    signed_links.end_all(*applicants)
    return len(applicants)


@transaction.atomic
def set_role(*, player_id: int, role: str, why: str = "", actor: Actor) -> bool:
    """An empty role makes them a player again."""
    require(actor, Can.MANAGE_STAFF)
    player = _locked_with_the_managers(player_id)
    if player.role == role:
        return False
    if role and not player.is_active:
        raise Refused(f"{player} is {player.get_status_display().lower()}, and cannot be given a role.")
    _keep_a_manager(player)
    action = Action.PLAYER_ROLE_GRANTED if role else Action.PLAYER_ROLE_REMOVED
    _change(player, action, actor, why, role=role and Role(role))
    signed_links.end_all(player)
    news.changed([player.pk])  # so that their open pages lose what the old role saw
    return True


@transaction.atomic
def set_id_checked(*, player_id: int, checked: bool, name: str, actor: Player) -> bool:
    """`name` is the one that they compared with the ID."""
    require(actor, Can.CHECK_PLAYERS)
    player = locked(player_id)
    if player == actor and Room.current().two_person:
        raise Refused("Somebody else must check your ID.")
    if checked and name != player.name:
        raise Refused("The name has changed in the meantime. Check the ID against the new one.")
    if changed := checked != bool(player.id_checked_at):
        player.id_checked_at = room_time.now() if checked else None
        player.save(update_fields=["id_checked_at"])
        action = Action.PLAYER_ID_CHECKED if checked else Action.PLAYER_ID_CHECK_WITHDRAWN
        log.record(actor=actor, action=action, target=player)
    return changed


def editable_details(*, player: Player, actor: Player) -> list[str]:
    """The details that the actor may change. Links are mailed to the address, so it is guarded like the password."""
    if player == actor or outranks(actor, player):
        return ["name", "email"]
    return ["name"] if actor.can(Can.CHECK_PLAYERS) and not player.is_staff else []


@transaction.atomic
def set_details(*, player_id: int, actor: Player, **details: str) -> bool:
    """By the player or by staff. An ID check vouches for a name, so it lapses when that changes."""
    player, row = locked(player_id), Player.objects.filter(pk=player_id)
    changed = {name for name, value in details.items() if value != getattr(player, name)}
    exclusions.check({name: details[name] for name in changed}, by_staff=player != actor, player=player)
    exclusions.remember(player)
    if player == actor:
        row.update(**details)
    else:
        require(actor, Can.CHECK_PLAYERS)
        if changed.difference(editable_details(player=player, actor=actor)):
            raise NotAllowed(
                "Only a manager can change the details of staff."
                if player.is_staff
                else "Only the floor or a manager can change an email address."
            )
        if changed:
            _change(player, Action.PLAYER_DETAILS_CHANGED, actor, **details)
    if "name" in changed and player.id_checked_at:
        row.update(id_checked_at=None)
        log.record(actor=actor, action=Action.PLAYER_ID_CHECK_LAPSED, target=player)
    if "email" in changed:
        row.update(email_confirmed=False)
        signed_links.end_for_address(player)
        player.notices.exclude(next_attempt_at=None).update(next_attempt_at=None)  # meant for the old address
    if player == actor or ("email" in changed and player.last_login):
        email_confirmation.ask(row.get())
    return bool(changed)


@transaction.atomic
def add_note(*, player_id: int, text: str, key: str, actor: Player) -> bool:
    require(actor, Can.CHECK_PLAYERS)
    player = locked(player_id)
    _, added = Note.objects.get_or_create(key=key, defaults={"player": player, "author": actor, "text": text})
    if added:
        log.record(actor=actor, action=Action.PLAYER_NOTE_ADDED, target=player)
    return added


@transaction.atomic
def reset_second_factor(*, player_id: int, actor: Actor) -> bool:
    """For a lost phone. They are signed out, and staff must set it up again before their pages open."""
    require(actor, Can.MANAGE_STAFF)
    player = locked(player_id)
    if player == actor:
        raise Refused("Change your own two-factor sign-in under Account.")
    if not Authenticator.objects.filter(user=player).delete()[0]:
        raise Refused(f"{player} does not use two-factor sign-in.")
    log.record(actor=actor, action=Action.PLAYER_TWO_FACTOR_RESET, target=player)
    sessions.end_all(player.pk)
    return True


def _change(player: Player, action: Action, actor: Actor, why: str = "", **values: Any) -> None:
    before = model_to_dict(player, list(values))
    Player.objects.filter(pk=player.pk).update(**values)
    log.record(actor=actor, action=action, target=player, before=before, after=values, why=why)


def _locked_with_the_managers(player_id: int) -> Player:
    Room.change()  # so that two managers cannot each remove the other
    return locked(player_id)


def _require_allowed(player: Player, status: str, actor: Player) -> None:
    if status not in allowed_statuses(player=player, actor=actor):
        raise NotAllowed("Only a manager can bar, lift a bar or act on staff, and nobody can act on themselves.")


def _keep_a_manager(leaving: Player) -> None:
    if list(Player.objects.staff().filter(role=Role.MANAGER, status=ACTIVE)[:2]) == [leaving]:
        raise Refused("The room needs a manager. Make somebody else one first.")
