"""Searching the staff log."""

import re
from datetime import date
from functools import cache

from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Lower

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.players import mentions
from casino.players.models import Player

from .targets import KINDS
from .wording import own_words

FIGURE = re.compile(r"\W*(?P<whole>\d+(?:[.,'\u2019]\d{2,3})*?)(?:[.,](?P<cents>\d\d))?\W*")


def log_entries(
    *, q: str = "", player: int = 0, since: date | None = None, until: date | None = None
) -> QuerySet[LogEntry]:
    """Each word of `q` must be in the action, the values, the reason, or the name of a person or thing in it."""
    entries = LogEntry.objects.select_related("remark").order_by("-pk")
    if player:
        entries = entries.filter(_involving(player))
    if since:
        entries = entries.filter(at__date__gte=since)
    if until:
        entries = entries.filter(at__date__lte=until)
    with_names = [name for name, kind in KINDS.items() if hasattr(kind.model, "name")]
    for word in q.split():
        named = Player.objects.filter(username__icontains=word)
        matches = Q(search_text__contains=Lower(Value(word))) | Q(remark__text__icontains=word)
        if figure := FIGURE.fullmatch(word):
            matches |= Q(search_text__contains=_as_stored(figure))
        matches |= Q(action__in=[action for action, words in _wordings().items() if word.lower() in words])
        matches |= Q(actor__in=named) | Q(player__in=named)
        if namesake := Player.objects.filter(username__iexact=word).first():
            matches |= _involving(namesake.pk)
        for kind in with_names:
            ids = KINDS[kind].model._default_manager.filter(name__icontains=word).values_list(Cast("pk", CharField()))
            matches |= Q(action__in=[action for action in Action if action.target_kind == kind], target_id__in=ids)
        entries = entries.filter(matches)
    return entries


@cache
def _wordings() -> dict[Action, str]:
    return {action: f"{action.label} {own_words(action)}".lower() for action in Action}


def _as_stored(figure: re.Match[str]) -> str:
    """A sentence writes a figure in its reader's way, such as #1,204 or €1.250,50."""
    return re.sub(r"\D", "", figure["whole"]) + (f".{figure['cents']}" if figure["cents"] else "")


def _involving(player_id: int) -> Q:
    return Q(actor=player_id) | Q(player=player_id) | Q(remark__text__contains=mentions.mention(player_id))
