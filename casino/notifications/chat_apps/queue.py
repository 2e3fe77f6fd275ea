"""Queueing news for the room's group chats. People outside the room may read those."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from uuid import uuid4

from django.db.models import QuerySet

from casino.clock import room_time
from casino.room.readers import in_room_formats

from .models import GroupChat, News, Post

LIFETIME = timedelta(days=1)


def announce(news: News, text: Callable[[], str], link: str, *, key: str, until: datetime | None = None) -> None:
    """Written in the caller's transaction, once for each key. `text` is called only if a chat wants this news."""
    _add([chat for chat in _chats() if news in chat.news], text, link, key, until)


def correct(text: Callable[[], str], links: Sequence[str], *, ahead: bool = True) -> None:
    """Tells of a change to a game, in the chats that have had a post with one of its `links`. It carries the first.

    One made `ahead` of the start also goes to those that are told of new games, whose post may be long forgotten.
    """
    if chats := list(_chats()):
        told = set(Post.objects.filter(link__in=links).values_list("chat", flat=True))
        wanting = [chat for chat in chats if chat.pk in told or (ahead and News.PUBLISHED in chat.news)]
        _add(wanting, text, links[0], f"change:{uuid4()}", None)  # a change that is sent again changes nothing


def _chats() -> QuerySet[GroupChat]:
    return GroupChat.objects.filter(why_off="").order_by("pk")


@in_room_formats()
def _add(chats: list[GroupChat], text: Callable[[], str], link: str, key: str, until: datetime | None) -> None:
    if not chats:
        return
    now = room_time.now()
    fields = {"key": key, "text": text(), "link": link, "expires_at": until or now + LIFETIME}
    Post.objects.bulk_create([Post(chat=chat, next_attempt_at=now, **fields) for chat in chats], ignore_conflicts=True)
