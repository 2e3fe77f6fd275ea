"""Keeping people out of permanent records, since an account can be closed.

What a person types is kept as typed: in a `Remark`, if its record is append-only. A sentence that the room writes
names a person by a mention, which is their id.
"""

import re

from django.contrib.auth import get_user_model

MARK = "\ufdd0"  # a Unicode noncharacter, which sets a mention apart from a typed "[#12]"
MENTION = re.compile(rf"{MARK}(\[#([0-9]{{1,15}})\])")
NOT_PLAIN = "Text cannot have the invisible characters U+0000 and U+FDD0."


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


def is_plain(text: str) -> bool:
    """Whether it can be stored, and cannot pass for a mention. Every form and API string is checked as it arrives."""
    return "\0" not in text and MARK not in text
