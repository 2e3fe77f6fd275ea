"""Queueing news for the room's group chats. People outside the room may read those."""

from collections.abc import Callable
from datetime import datetime, timedelta

from casino.clock import room_time

from .models import GroupChat, News, Post

LIFETIME = timedelta(days=1)


def announce(news: News, text: Callable[[], str], link: str, *, key: str, until: datetime | None = None) -> None:
    """Written in the caller's transaction, once for each key. `text` is called only if a chat wants this news."""
    if not (chats := [chat for chat in GroupChat.objects.filter(why_off="").order_by("pk") if news in chat.news]):
        return
    now = room_time.now()
    fields = {"key": key, "text": text(), "link": link, "expires_at": until or now + LIFETIME}
    Post.objects.bulk_create([Post(chat=chat, next_attempt_at=now, **fields) for chat in chats], ignore_conflicts=True)
