"""Posting to group chats, no faster than their apps allow."""

from datetime import timedelta
from http import HTTPStatus

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.clock.retries import Undelivered, deliver_in_turn
from casino.notifications import outbox
from casino.notifications.outbound import attempts
from casino.notifications.outbound.transport import Answer
from casino.players.actors import SYSTEM
from casino.players.mentions import named
from casino.players.roles import Can
from casino.players.selectors import staff_who

from . import formats
from .models import Address, GroupChat, Post

SPACING = timedelta(seconds=3)  # Telegram takes 20 messages a minute for a group, and the others take more
SECONDS = 8  # a manager waits for a test
LONGEST_ANSWER = 4096
KEEP = timedelta(days=30)
# The webhook, the bot or the chat is gone, or will not have the room.
DEAD = {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE}


class Hints(msgspec.Struct):
    retry_after: float = 0
    migrate_to_chat_id: int = 0


class Reply(msgspec.Struct):
    """An error's body, as far as Discord's and Telegram's are of use. Slack's is one word."""

    message: str = ""
    retry_after: float = 0
    description: str = ""
    parameters: Hints = msgspec.field(default_factory=Hints)


def send_due() -> None:
    now = room_time.now()
    if not (waiting := Post.objects.filter(next_attempt_at__lte=now)).exists():
        return
    # Tried again after a later post about the same game, it would have the last word with what is no longer true.
    later = Post.objects.filter(chat=OuterRef("chat"), link=OuterRef("link"), pk__gt=OuterRef("pk"))
    waiting.filter(Q(expires_at__lte=now) | Exists(later.exclude(delivered_at=None))).update(next_attempt_at=None)
    send(Post.objects.filter(chat__why_off="", chat__paused_until__lte=now))


def send(posts: QuerySet[Post]) -> None:
    deliver_in_turn(posts.select_related("chat"), _attempt)


def forget_old() -> None:
    Post.objects.filter(expires_at__lt=room_time.now() - KEEP).delete()


def _attempt(post: Post) -> None:
    stored, address = GroupChat.objects.filter(pk=post.chat_id), post.chat.address
    answer, reply = _post(post, address)
    if moved_to := reply.parameters.migrate_to_chat_id:  # a Telegram group gets a new number as it grows
        address = Address(address.url, str(moved_to))
        stored.update(encrypted_address=address.encrypted())
        answer, reply = _post(post, address)
    asked = reply.retry_after or reply.parameters.retry_after
    paused_until = attempts.paused_until(answer, f"{asked:f}" if asked else "")
    stored.update(paused_until=paused_until or room_time.now() + _spacing(answer))
    if answer.accepted:
        return
    outcome = answer.outcome
    # Only the words: anything else in a body might be the address.
    if (said := reply.message or reply.description) and len(said) <= 100 and "/" not in said and said.isprintable():
        outcome = f"{outcome[:-1]}: {said.rstrip('.')}."
    if answer.status in DEAD:
        _switch_off(post.chat, outcome)
    raise Undelivered(outcome, final=answer.refused)


def _post(post: Post, address: Address) -> tuple[Answer, Reply]:
    url = f"{settings.PUBLIC_URL}{post.link}" if settings.PUBLIC_URL and post.link else ""
    body = msgspec.json.encode(formats.message(post.chat.app, address, named(post.text), url))
    headers, allowed = {"Content-Type": "application/json"}, settings.WEBHOOK_NETWORKS
    answer = attempts.post(address.url, body, headers, allowed=allowed, seconds=SECONDS, read=LONGEST_ANSWER)
    try:
        return answer, msgspec.json.decode(answer.body, type=Reply)
    except (ValueError, msgspec.DecodeError, RecursionError):
        word = answer.body.decode(errors="replace").strip()
        return answer, Reply(word if word.isidentifier() else "")


def _spacing(answer: Answer) -> timedelta:
    """Discord says when it has taken all that it will for now."""
    if answer.headers.get("x-ratelimit-remaining") == "0":
        return max(attempts.wait_of(answer.headers.get("x-ratelimit-reset-after", "")), SPACING)
    return SPACING


@transaction.atomic
def _switch_off(chat: GroupChat, why: str) -> None:
    if GroupChat.objects.filter(pk=chat.pk, why_off="").update(why_off=why):
        entry = log.record(actor=SYSTEM, action=Action.GROUP_CHAT_DISABLED, target=chat, why=why)
        text = f"{chat.get_app_display()} refused a message, so the room has stopped posting there. {why}"
        outbox.notify_all(staff_who(Can.MANAGE_SETTINGS), text, chat.get_absolute_url(), key=f"group-chat:{entry.pk}")
