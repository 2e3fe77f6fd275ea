"""Changing a guest list. Each returns what it changed."""

from collections.abc import Collection
from uuid import uuid4

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core.errors import Refused
from casino.live import news
from casino.notifications.outbox import notify, notify_all
from casino.notifications.push.models import Topic
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from tables import guests
from tables.models import GuestList, new_token
from tables.waitlist import services as waitlists

from . import selectors


@transaction.atomic
def invite(*, list_id: int, player_ids: Collection[int], actor: Actor) -> int:
    guest_list = _locked(list_id, actor)
    people = Player.objects.people().filter(pk__in=player_ids).exclude(guest_of__guest_list=guest_list)
    guests.add(list_id, new := list(people.values_list("pk", flat=True)))
    log.record_all([log.draft(actor=actor, action=Action.GUESTS_ADDED, target=guest_list, player_id=pk) for pk in new])
    for game in selectors.games(guest_list)[:1]:
        free = Player.objects.filter(pk__in=new).exclude(Player.objects.is_restricted("pk"))
        text, link = f"You are invited to {game}, a private game.", game.get_absolute_url()
        notify_all(list(free.values_list("pk", flat=True)), text, link, key=f"invited:{uuid4()}", push=Topic.GAME)
    return len(new)


@transaction.atomic
def remove(*, list_id: int, player_id: int, actor: Actor) -> bool:
    """They lose their reservations and their places in line. The link would let them back in, so it is replaced."""
    guest_list = _locked(list_id, actor)
    if not (guest := guest_list.guests.filter(player=player_id).first()):
        return False
    waiting = list(selectors.waitlist_spots(guest_list, player_id).order_by("table").values_list("table", flat=True))
    for table_id in waiting:
        waitlists.leave(table_id=table_id, player_id=player_id)
    guest.delete()  # before the check, since it waits for any place that they are taking
    if selectors.is_playing(guest_list, player_id):
        raise Refused(f"{guest.player} has a seat or an entry in this game. Unseat or unregister them first.")
    reserved = selectors.reservations(guest_list, player_id).delete()[0]
    if reserved or waiting:
        text = f"You are no longer a guest of {selectors.owner(guest_list)}, so no seat is kept for you."
        notify(player_id, text, key=f"uninvited:{uuid4()}", push=Topic.GAME)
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
    guest_list = GuestList.objects.select_for_update(no_key=True).get(pk=list_id)
    if not selectors.owner(guest_list):
        raise Refused("That game is no longer private, so this list is not used.")
    return guest_list
