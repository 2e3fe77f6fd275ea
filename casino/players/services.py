"""How people come to have accounts, and get back into them."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from casino.room.errors import Refused
from casino.room.models import Room

from .models import Invitation, Player
from .roles import Can, Role


def needs_setup() -> bool:
    return not Player.objects.filter(role=Role.MANAGER).exists()


def setup_code() -> str:
    """Shown only in the server's terminal, so that a passer-by cannot claim a new room."""
    return salted_hmac("casino.players.setup", "", algorithm="sha256").hexdigest()[:16]


def setup_path() -> str:
    return reverse("setup", query={"code": setup_code()})


def set_up_room(*, name: str, username: str, password: str) -> Player:
    """Names the room and creates its first manager."""
    manager = _new_player(username, password, role=Role.MANAGER)
    with transaction.atomic():
        Room.change(name=name)  # first, so that a rival waits here
        if not needs_setup():
            raise Refused("This room already has a manager.")
        _save(manager)
    return manager


def sign_up(*, username: str, password: str, token: str | None) -> Player:
    """`token` is an invitation's, which an open room does not need."""
    player = _new_player(username, password)
    with transaction.atomic():
        _save(player)
        if token:
            if not Invitation.objects.usable().filter(token=token).update(used_by=player):
                raise Refused("This invitation has been used, has expired or was revoked.")
        elif not Room.current().open_signup:
            raise Refused("This room is by invitation.")
    return player


def invite(*, note: str, key: str, actor: Player) -> Invitation:
    """The same key gives the same invitation."""
    token = salted_hmac("casino.players.invitation", key, algorithm="sha256").hexdigest()[:32]
    return Invitation.objects.get_or_create(token=token, defaults={"note": note, "created_by": actor})[0]


def revoke_invitation(*, invitation_id: int) -> None:
    if not Invitation.objects.usable().filter(pk=invitation_id).update(revoked_at=timezone.now()):
        raise Refused("That invitation has already been used, expired or been revoked.")


def may_reset_password(*, player: Player, actor: Player) -> bool:
    outranks = actor.can(Can.MANAGE_STAFF if player.is_staff else Can.MANAGE_PLAYERS)
    return outranks and player.is_active and not player.is_bot


def password_reset_path(*, player: Player, actor: Player) -> str:
    """It lapses when the password changes or the player signs in, and so works once."""
    if not may_reset_password(player=player, actor=actor):
        raise Refused("Only a manager can reset a staff password, and nobody a bot's or a closed account's.")
    key = default_token_generator.make_token(player)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(player), key])


def _new_player(username: str, password: str, **fields: str) -> Player:
    """Hashing is slow, so it comes before the transaction: on SQLite every table would wait for it."""
    player = Player(username=username, **fields)
    player.set_password(password)
    return player


def _save(player: Player) -> None:
    try:
        player.save()
    except IntegrityError as error:
        raise Refused("That username is taken.") from error
