"""Keeping people's details out of text that can never be changed, since their accounts can be closed."""

import re
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models.functions import Upper

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
WORD = re.compile(r"(?<!\w)[A-Za-z0-9](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?(?!\w)")
MENTION = re.compile(r"\[#([0-9]{1,15})\]")


def mention(player_id: int) -> str:
    return f"[#{player_id}]"


def impersonal(text: str, about_id: int | None = None) -> str:
    """Drops email addresses, and turns usernames, and the name of the player it is about, into mentions."""
    if not text:
        return text
    people = get_user_model().objects
    text = EMAIL.sub("[email]", text)
    if about_id and (about := people.filter(pk=about_id).first()):
        text = without(about, text)
    words = {word.upper() for word in WORD.findall(text) if not word.isdigit()}
    ids = dict(people.annotate(upper=Upper("username")).filter(upper__in=words).values_list("upper", "pk"))
    return WORD.sub(lambda word: mention(ids[word[0].upper()]) if word[0].upper() in ids else word[0], text)


def details(player: Any) -> list[str]:
    """The words that tell who they are, the longest first."""
    words = [player.email, player.name, player.username, *(part for part in player.name.split() if len(part) > 2)]
    return sorted(filter(None, words), key=len, reverse=True)


def without(player: Any, text: str) -> str:
    """Turns this player's details into mentions. A bare number is taken for an amount."""
    pattern = "|".join(re.escape(each) for each in details(player) if not each.isdigit())
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", mention(player.pk), text, flags=re.IGNORECASE) if pattern else text


def named(text: str) -> str:
    """For display: turns mentions into today's usernames."""
    if not (ids := MENTION.findall(text)):
        return text
    names = dict(get_user_model().objects.filter(pk__in=ids).values_list("pk", "username"))
    return MENTION.sub(lambda found: names.get(int(found[1]), found[0]), text)
