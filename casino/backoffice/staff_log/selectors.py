"""Searching the staff log, and wording its entries."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import BinaryField, CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Lower
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.formats import date_format

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.players import mentions
from casino.players.models import Player

from .targets import MODELS


def log_entries(
    *, q: str = "", player: int = 0, since: date | None = None, until: date | None = None
) -> QuerySet[LogEntry]:
    """Each word of `q` must be in the action, the values, the reason, or the name of a person or thing in it."""
    entries = LogEntry.objects.select_related("actor", "player", "remark").order_by("-pk")
    if player:
        entries = entries.filter(_involving(player))
    if since:
        entries = entries.filter(at__date__gte=since)
    if until:
        entries = entries.filter(at__date__lte=until)
    with_names = [kind for kind, model in MODELS.items() if any(field.name == "name" for field in model._meta.fields)]
    for word in q.split():
        named = Player.objects.filter(username__icontains=word)
        matches = Q(search_text__contains=Lower(Value(word))) | Q(remark__text__icontains=word)
        matches |= Q(action__in=[action for action in Action if word.lower() in action.label.lower()])
        matches |= Q(actor__in=named) | Q(player__in=named)
        if namesake := Player.objects.filter(username__iexact=word).first():
            matches |= _involving(namesake.pk)
        for kind in with_names:
            ids = MODELS[kind]._default_manager.filter(name__icontains=word).values_list(Cast("pk", CharField()))
            matches |= Q(action__in=[action for action in Action if action.target_kind == kind], target_id__in=ids)
        entries = entries.filter(matches)
    return entries


class LogRow(NamedTuple):
    entry: LogEntry
    target: str  # unless that is the player
    changes: list[tuple[str, str, str]]  # each name, with its value before and after


def log_rows(entries: Sequence[LogEntry]) -> list[LogRow]:
    targets = [(Action(entry.action).target_kind, entry.target_id) for entry in entries]
    wanted = defaultdict(set)
    for kind, pk in targets:
        if pk and MODELS[kind] is not Player:
            wanted[kind].add(pk)
    names: dict[tuple[str, str], str] = {}
    for kind, ids in wanted.items():
        model = MODELS[kind]
        blobs = [field.name for field in model._meta.fields if isinstance(field, BinaryField)]  # live cards
        names |= {(kind, pk): f"{model._meta.verbose_name} {pk}".capitalize() for pk in ids}  # if it was deleted
        names |= {(kind, str(row.pk)): str(row) for row in model._default_manager.defer(*blobs).filter(pk__in=ids)}
    return [
        LogRow(entry, names.get(target, ""), _changes(entry)) for entry, target in zip(entries, targets, strict=True)
    ]


def _involving(player_id: int) -> Q:
    return Q(actor=player_id) | Q(player=player_id) | Q(remark__text__contains=mentions.mention(player_id))


def _changes(entry: LogEntry) -> list[tuple[str, str, str]]:
    sides = entry.before, entry.after
    shown = [{name: _show(value) for name, value in side.items()} for side in sides]
    return [
        (name.replace("_", " ").capitalize(), shown[0].get(name, ""), shown[1].get(name, ""))
        for name in sorted(entry.before | entry.after)
    ]


def _show(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if value is None or value == "":
        return "none"
    with suppress(ValueError):
        if isinstance(at := parse_datetime(str(value)), datetime) and at.tzinfo:
            return date_format(timezone.localtime(at), "j M Y, H:i")
    return mentions.named(str(value))
