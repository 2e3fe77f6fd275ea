"""Keeping people out of permanent records, since an account can be closed.

What a person types is kept as typed: in a `Remark`, if its record is append-only. A sentence that the room writes
names a person by a mention, which is their id.
"""

import re

from django.contrib.auth import get_user_model

from .errors import Refused

MARK = "\ufdd0"  # a Unicode noncharacter, which sets a mention apart from a typed "[#12]"
MENTION = re.compile(rf"{MARK}(\[#([0-9]{{1,15}})\])")


def mention(player_id: int) -> str:
    return f"{MARK}[#{player_id}]"


def named(text: str) -> str:
    """For pages and mail: turns mentions into today's usernames."""
    if not (ids := [pk for _, pk in MENTION.findall(text)]):
        return text
    names = dict(get_user_model().objects.filter(pk__in=ids).values_list("pk", "username"))
    return MENTION.sub(lambda found: names.get(int(found[2]), found[1]), text)


def numbered(text: str) -> str:
    """For files and the API, where people are ids: turns mentions into "[#12]"."""
    return MENTION.sub(r"\1", text)


def check_plain(text: str) -> None:
    """Refuses typed text that could not be stored, or that could pass for a mention."""
    if "\0" in text or MARK in text:
        raise Refused("That must be plain text, without the characters U+0000 and U+FDD0.")
