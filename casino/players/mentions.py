"""A stored sentence names a player by a mention of their id, so that closing the account removes the name."""

import re

from casino.core.plain_text import MARK

from .selectors import usernames

MENTION = re.compile(rf"{MARK}(\[#([0-9]{{1,15}})\])")


def mention(player_id: int) -> str:
    return f"{MARK}[#{player_id}]"


def named(text: str) -> str:
    """For pages and mail: turns mentions into today's usernames."""
    if not (ids := [pk for _, pk in MENTION.findall(text)]):
        return text
    names = usernames(map(int, ids))
    return MENTION.sub(lambda found: names.get(int(found[2]), found[1]), text)


def numbered(text: str) -> str:
    """For files and the API, where people are ids: turns mentions into "[#12]"."""
    return MENTION.sub(r"\1", text)
