"""What each chat app is sent. The text stays plain: nothing in it becomes a mention, a link or markup."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

from .models import Address, GroupChat

DISCORD_LIMIT, SLACK_LIMIT, TELEGRAM_LIMIT = 2000, 3000, 4096  # of a message; in Slack, of a section
DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]#@:.+-]")
SUPPRESS_EMBEDS = 1 << 2
# Even in plain text, Telegram finds mentions, hashtags, commands and addresses. It leaves them alone in code.
TELEGRAM_FINDS = re.compile(r"\S*(?:[@#/$]\w|\w\.[^\W\d])\S*")


def message(app: str, address: Address, text: str, url: str) -> dict[str, Any]:
    """`url` is the room's own, or empty. A text that is too long is cut, and the address is kept."""
    match app:
        case GroupChat.App.DISCORD:
            return _discord(text, url)
        case GroupChat.App.SLACK:
            return _slack(text, url)
        case _:
            return _telegram(text, url, address.chat_id)


def _discord(text: str, url: str) -> dict[str, Any]:
    end = url and f"\n{url}"
    content = _fitted(text, DISCORD_LIMIT - _length(end), lambda each: DISCORD_MARKUP.sub(r"\\\g<0>", each)) + end
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}


def _slack(text: str, url: str) -> dict[str, Any]:
    plain = _fitted(text, SLACK_LIMIT, lambda each: escape(each, quote=False))
    parts: list[dict[str, Any]] = [{"type": "plain_text", "text": plain, "emoji": False}]
    if url:
        parts.append({"type": "mrkdwn", "text": f"<{escape(url, quote=False)}>", "verbatim": True})
    blocks = [{"type": "section", "text": part} for part in parts]
    return {"text": plain, "mrkdwn": False, "blocks": blocks, "unfurl_links": False}


def _telegram(text: str, url: str, chat_id: str) -> dict[str, Any]:
    end = url and f"\n{url}"
    plain = _fitted(text, TELEGRAM_LIMIT - _length(end))
    entities = [
        {"type": "code", "offset": _length(plain[: found.start()]), "length": _length(found[0])}
        for found in TELEGRAM_FINDS.finditer(plain)
    ]
    return {
        "chat_id": chat_id,
        "text": plain + end,
        "entities": entities,
        "link_preview_options": {"is_disabled": True},
    }


def _fitted(text: str, limit: int, escaped: Callable[[str], str] = str) -> str:
    """Escapes the text, and cuts it between characters so that no escape is split."""
    pieces = list(map(escaped, text))
    if (length := sum(map(_length, pieces))) <= limit:
        return "".join(pieces)
    while length >= limit:
        length -= _length(pieces.pop())
    return "".join([*pieces, "…"])


def _length(text: str) -> int:
    """In UTF-16, as Telegram counts. No app counts more."""
    return len(text.encode("utf-16-le")) // 2
