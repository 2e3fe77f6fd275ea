"""Changing a guest list. Each returns what it changed."""

from collections.abc import Collection
from uuid import uuid4

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core.errors import Refused
from casino.live import news
from casino.notifications.outbox import notify_all
from casino.notifications.push.models import Topic
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from tables import guests
from tables.models import GuestList, new_token

from . import selectors


@transaction.atomic
def invite(*, list_id: int, player_ids: Collection[int], actor: Actor) -> int:
    guest_list = _locked(list_id, actor)
    people = Player.objects.people().filter(pk__in=player_ids).exclude(guest_of__guest_list=guest_list)
    guests.add(list_id, new := list(people.values_list("pk", flat=True)))
    log.record_all([log.draft(actor=actor, action=Action.GUESTS_ADDED, target=guest_list, player_id=pk) for pk in new])
    for game in selectors.games(guest_list)[:1]:
        free = Player.objects.filter(pk__in=new).exclude(pk__in=Player.objects.restricted())
        text, link = f"You are invited to {game}, a private game.", game.get_absolute_url()
        notify_all(list(free.values_list("pk", flat=True)), text, link, key=f"invited:{uuid4()}", push=Topic.GAME)
    return len(new)


@transaction.atomic
def remove(*, list_id: int, player_id: int, actor: Actor) -> bool:
    """The link would let them back in, so it is replaced."""
    guest_list = _locked(list_id, actor)
    if not (guest := guest_list.guests.filter(player=player_id).first()):
        return False
    if selectors.has_a_place(guest_list, player_id):
        raise Refused(f"{guest.player} has a seat, an entry or a reservation in this game. That must end first.")
    guest.delete()
    news.changed([player_id])
    guest_list.token = new_token()
    guest_list.save()
    log.record(actor=actor, action=Action.GUESTS_REMOVED, target=guest_list, player_id=player_id)
    return True


@transaction.atomic
def replace_link(*, list_id: int, old_token: str, actor: Actor) -> bool:
    """Those who came by the old one stay."""
    guest_list = _locked(list_id, actor)
    if guest_list.token != old_token:
        return False
    guest_list.token = new_token()
    guest_list.save()
    log.record(actor=actor, action=Action.GUESTS_RELINKED, target=guest_list)
    return True


@transaction.atomic
def accept(*, token: str, player_id: int) -> bool:
    if not (guest_list := GuestList.objects.select_for_update().filter(token=token).first()):
        raise Refused("That link no longer works. Ask the host for the new one.")
    if guest_list.guests.filter(player=player_id).exists():
        return False
    guests.add(guest_list.pk, [player_id])
    return True


def _locked(list_id: int, actor: Actor) -> GuestList:
    require(actor, Can.RUN_TABLES)
    return GuestList.objects.select_for_update(no_key=True).get(pk=list_id)
