"""Cleans a chat message's text, and publishes messages to the web processes."""

import unicodedata
from typing import Any

from casino.core import formats
from casino.core.errors import Refused
from casino.core.messaging.bus import bus
from casino.live import news

from .models import MAX_LENGTH, Message, Mute

GROUP = "chat"

Delivery = dict[str, Any]


def clean_text(text: str) -> str:
    """Removes line breaks and control characters, and refuses text that is empty or too long."""
    text = " ".join("".join(" " if unicodedata.category(each) == "Cc" else each for each in text).split())
    if all(unicodedata.category(each) in ("Cf", "Zs") for each in text):
        raise Refused("Type a message first.")
    if len(text) > MAX_LENGTH:
        raise Refused(f"A message is at most {MAX_LENGTH} characters, and this one has {formats.number(len(text))}.")
    return text


def publish(message: Message) -> None:
    bus.publish_on_commit(GROUP, *deliveries([message]))
    if not message.table_id:
        news.changed()


def deliveries(messages: list[Message]) -> list[Delivery]:
    """Each message, with where it goes and who has muted its author."""
    authors = {message.author_id for message in messages if message.author_id}
    mutes = list(Mute.objects.filter(speaker__in=authors).values_list("listener", "speaker"))
    return [
        {
            "type": "line",
            "table": message.table_id,
            "line": serialize(message),
            "except": [listener for listener, speaker in mutes if speaker == message.author_id],
        }
        for message in messages
    ]


def serialize(message: Message) -> dict[str, Any]:
    """The `line` of docs/protocol.md."""
    shown: dict[str, Any] = {"id": message.pk, "at": int(message.said_at.timestamp() * 1000), "text": message.text}
    if message.author:
        shown["name"] = message.author.username
    if message.shown_until:
        shown["until"] = int(message.shown_until.timestamp() * 1000)
    return shown
