"""What a manager does to group chats. An address is a secret, so no page or log shows one."""

from collections.abc import Collection
from math import ceil
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core import formats
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Refused
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.roles import Can
from casino.room.models import Room

from . import delivery
from .models import Address, GroupChat, Post

MAX_CHATS = 10
REMOVED = "That group chat has been removed."


def add(*, app: str, name: str, address: Address, news: Collection[str], request: UUID, actor: Actor) -> GroupChat:
    require(actor, Can.MANAGE_SETTINGS)
    with one_at_a_time("group chats"):
        chats = list(GroupChat.objects.all())
        if same := next((chat for chat in chats if chat.request == request or chat.address == address), None):
            return same.as_repeat()
        if len(chats) >= MAX_CHATS:
            raise Refused(f"The room already posts to {MAX_CHATS} group chats. Remove one first.")
        chat = GroupChat.objects.create(
            request=request, app=app, name=name, encrypted_address=address.encrypted(), news=sorted(news)
        )
        log.record(actor=actor, action=Action.GROUP_CHAT_ADDED, target=chat, after={"app": app, "news": chat.news})
    return chat


@transaction.atomic
def change(*, chat_id: int, name: str, news: Collection[str], actor: Actor) -> bool:
    chat = _existing(_row(chat_id, actor).select_for_update(no_key=True))
    before, after = {"name": chat.name, "news": chat.news}, {"name": name, "news": sorted(news)}
    if before != after:
        _row(chat_id, actor).update(**after)
        log.record(actor=actor, action=Action.GROUP_CHAT_CHANGED, target=chat, before=before, after=after)
    return before != after


@transaction.atomic
def remove(*, chat_id: int, actor: Actor) -> bool:
    if chat := _row(chat_id, actor).select_for_update().first():
        log.record(actor=actor, action=Action.GROUP_CHAT_REMOVED, target=chat, before={"app": chat.app})
        chat.delete()
    return chat is not None


def send_test(*, chat_id: int, request: UUID, actor: Actor) -> Post | None:
    """Sends it at once and only once, and returns it with its outcome. One that is taken switches the chat back on."""
    with transaction.atomic():
        chat, key, now = (
            _existing(_row(chat_id, actor).select_for_update(no_key=True)),
            f"test:{request}",
            room_time.now(),
        )
        if chat.posts.filter(key=key).exists():
            return None
        if (seconds := ceil((chat.paused_until - now).total_seconds())) > 0:
            raise Refused(
                f"Nothing was sent: {chat.get_app_display()} needs a pause. Try again in {formats.number(seconds)} s."
            )
        text = f"This is a test from {Room.current().name}. News of its games will appear here."
        test = chat.posts.create(
            key=key, text=text, link=reverse("lobby"), next_attempt_at=now, expires_at=now + delivery.SPACING
        )
    stored = Post.objects.filter(pk=test.pk)
    delivery.send(stored)
    with transaction.atomic():
        if not (tried := stored.first()):
            raise Refused(REMOVED)
        if tried.delivered_at and _row(chat_id, actor).exclude(why_off="").update(why_off=""):
            log.record(actor=actor, action=Action.GROUP_CHAT_ENABLED, target=chat)
    return tried


def _existing(row: QuerySet[GroupChat]) -> GroupChat:
    if chat := row.first():
        return chat
    raise Refused(REMOVED)


def _row(chat_id: int, actor: Actor) -> QuerySet[GroupChat]:
    require(actor, Can.MANAGE_SETTINGS)
    return GroupChat.objects.filter(pk=chat_id)
