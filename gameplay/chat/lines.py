"""Writing a line, and sending it on its way to the web processes."""

import unicodedata
from functools import partial
from typing import Any

from django.db import transaction

from casino.core.errors import Refused
from casino.core.messaging.bus import Message, bus

from .models import MAX_LENGTH, Line, Mute

GROUP = "chat"


def tidy(text: str) -> str:
    """One line, without control characters."""
    text = " ".join("".join(" " if unicodedata.category(each) == "Cc" else each for each in text).split())
    if all(unicodedata.category(each) in ("Cf", "Zs") for each in text):
        raise Refused("Type a message first.")
    if len(text) > MAX_LENGTH:
        raise Refused(f"A message is at most {MAX_LENGTH} characters, and this one has {len(text):,}.")
    return text


def publish(line: Line) -> None:
    transaction.on_commit(partial(bus.publish, GROUP, *deliveries([line])), robust=True)


def deliveries(lines: list[Line]) -> list[Message]:
    """Each line, with where it goes and who has muted its author."""
    authors = {line.author_id for line in lines if line.author_id}
    mutes = list(Mute.objects.filter(speaker__in=authors).values_list("listener", "speaker"))
    return [
        {
            "type": "line",
            "table": line.table_id,
            "line": as_heard(line),
            "except": [listener for listener, speaker in mutes if speaker == line.author_id],
        }
        for line in lines
    ]


def as_heard(line: Line) -> dict[str, Any]:
    """The line of docs/protocol.md."""
    heard: dict[str, Any] = {"id": line.pk, "at": int(line.said_at.timestamp() * 1000), "text": line.text}
    if line.author:
        heard["name"] = line.author.username
    if line.shown_until:
        heard["until"] = int(line.shown_until.timestamp() * 1000)
    return heard
