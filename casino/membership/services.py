"""Setting up the room, signing up, invitations and password reset links."""

from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.crypto import salted_hmac

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import NotAllowed, Refused
from casino.notifications.outbox import notify_all
from casino.notifications.push.models import Topic
from casino.players.access import outranks, require
from casino.players.actors import Actor
from casino.players.mentions import mention
from casino.players.models import Invitation, LinkKind, Player
from casino.players.roles import Can, Role
from casino.players.selectors import staff_who
from casino.room.models import Room
from casino.room.page_urls import INVITATIONS_PAGE, address

from . import exclusions, signed_links
from .administration import joining_key, locked

INVITATION_LIFE = timedelta(days=7)


def needs_setup() -> bool:
    return not Player.objects.staff().filter(role=Role.MANAGER).exists()


def setup_code() -> str:
    """Shown only in the server's terminal, so that a passer-by cannot claim a new room."""
    return salted_hmac("casino.players.setup", "", algorithm="sha256").hexdigest()[:16]


def setup_path() -> str:
    return reverse("setup", query={"code": setup_code()})


def create_first_manager(*, username: str, password: str) -> Player:
    """The caller holds a lock that a rival would wait for."""
    if not needs_setup():
        raise Refused("This room already has a manager.")
    manager = _new_player(username, password, role=Role.MANAGER)
    _save(manager)
    log.record(actor=manager, action=Action.PLAYER_MADE_FIRST_MANAGER, target=manager, after={"role": manager.role})
    return manager


def sign_up(*, username: str, password: str | None, token: str | None, **details: Any) -> Player:
    """`token` is an invitation's. Without one, the room's policy decides."""
    player = _new_player(username, password, **details)
    with transaction.atomic():
        player.invitation = _claim(token) if token else None
        if not player.invitation and not Room.current().open_signup:
            raise Refused("This room is by invitation.")
        if needs_approval(player.invitation):
            player.status = Player.Status.PENDING
        exclusions.check({"username": username, **details}, by_staff=False)
        _save(player)
        if not player.is_active:
            text, link = f"{mention(player.pk)} asks to join.", address(INVITATIONS_PAGE)
            key = joining_key(player)
            notify_all(staff_who(Can.MANAGE_PLAYERS), text, link, key=key, mail=False, push=Topic.REQUEST)
    return player


def needs_approval(invitation: Invitation | None) -> bool:
    return invitation.needs_approval if invitation else Room.current().signup == Room.Signup.APPROVAL


def _claim(token: str) -> Invitation:
    """Locks the invitation, and only then counts its uses, so that the last place goes to one person."""
    list(Invitation.objects.select_for_update(no_key=True).filter(token=token))
    if invitation := Invitation.objects.usable().filter(token=token).first():
        return invitation
    raise Refused("This invitation has been used up, has expired or was revoked.")


@transaction.atomic
def create_player(*, username: str, actor: Actor, **details: str) -> Player:
    """For an outside system. Like an imported player, they choose their first password through a link."""
    exclusions.check({"username": username, **details}, by_staff=True)
    player = Player(username=username, **details)
    player.set_unusable_password()
    _save(player)
    log.record(actor=actor, action=Action.PLAYER_CREATED, target=player, after={"api_key": actor.api_key_id})
    return player


@transaction.atomic
def invite(*, note: str, key: str, actor: Player, **terms: Any) -> Invitation:
    """For one person within a week, unless the terms say otherwise. The same key gives the same invitation."""
    require(locked(actor.pk), Can.MANAGE_PLAYERS)  # losing the role revokes their invitations, and must miss none
    token = salted_hmac("casino.players.invitation", key, algorithm="sha256").hexdigest()[:32]
    details = {"note": note, "created_by": actor, "expires_at": room_time.now() + INVITATION_LIFE} | terms
    invitation, new = Invitation.objects.get_or_create(token=token, defaults=details)
    if new:
        log.record(actor=actor, action=Action.INVITATION_CREATED, target=invitation, after=terms)
    return invitation if new else invitation.as_repeat()


@transaction.atomic
def revoke_invitation(*, invitation_id: int, actor: Player) -> bool:
    require(actor, Can.MANAGE_PLAYERS)
    if not Invitation.objects.usable().filter(pk=invitation_id).update(revoked_at=room_time.now()):
        raise Refused("That invitation has already been used up, expired or been revoked.")
    log.record(actor=actor, action=Action.INVITATION_REVOKED, target=Invitation(pk=invitation_id))
    return True


def may_reset_password(*, player: Player, actor: Player) -> bool:
    return outranks(actor, player) and player.is_active and not player.is_bot


def password_reset_path(*, player: Player, actor: Player) -> str:
    """It lapses when the password changes or the player signs in, and so works once."""
    if not may_reset_password(player=player, actor=actor):
        raise NotAllowed("Only a manager can reset a staff password, and nobody that of an account that is not active.")
    log.record(actor=actor, action=Action.PLAYER_RESET_LINK_CREATED, target=player)
    return signed_links.path(LinkKind.RESET, player, actor)


def _new_player(username: str, password: str | None, **fields: Any) -> Player:
    """Hashing is slow, so it comes before the transaction: on SQLite every table would wait for it."""
    player = Player(username=username, **fields)
    player.set_password(password)
    return player


def _save(player: Player) -> None:
    try:
        player.save()
    except IntegrityError as error:
        raise Refused("That username is taken.") from error
