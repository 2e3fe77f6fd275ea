"""What the office's pages show."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

from allauth.mfa.models import Authenticator
from django.apps import apps
from django.db.models import BinaryField, CharField, Exists, Model, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Cast, Lower, Upper
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.formats import date_format

from casino.auditlog.actions import Action
from casino.ledger.selectors import with_wallets
from casino.players.models import Player
from casino.players.selectors import people
from casino.room import privacy
from casino.room.models import LogEntry

RENAMED = {"schedule.game": "schedule.scheduledgame"}  # the log keeps the label that a model had


def players(*, q: str = "", status: str = "") -> QuerySet[Player]:
    """Those waiting for approval first. Closed accounts only when asked for."""
    found = Player.objects.filter(username__icontains=q) if status == Player.Status.CLOSED else people(q=q)
    if status:
        found = found.filter(status=status)
    return with_wallets(found.alias(settled=~Q(status=Player.Status.PENDING)).order_by("settled", Upper("username")))


def staff() -> QuerySet[Player]:
    """Each has `two_factor`."""
    authenticators = Authenticator.objects.filter(user=OuterRef("pk"), type=Authenticator.Type.TOTP)
    return people().exclude(role="").annotate(two_factor=Exists(authenticators))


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
    models = [model for model in apps.get_models() if any(field.name == "name" for field in model._meta.fields)]
    for word in q.split():
        named = Player.objects.filter(username__icontains=word)
        matches = Q(words__contains=Lower(Value(word))) | Q(remark__text__icontains=word)
        matches |= Q(action__in=[action for action in Action if word.lower() in action.label.lower()])
        matches |= Q(actor__in=named) | Q(player__in=named)
        if namesake := Player.objects.filter(username__iexact=word).first():
            matches |= _involving(namesake.pk)
        for model in models:
            ids = model._default_manager.filter(name__icontains=word).values_list(Cast("pk", CharField()))
            matches |= Q(target_type=model._meta.label_lower, target_id__in=ids)
        entries = entries.filter(matches)
    return entries


class LogRow(NamedTuple):
    entry: LogEntry
    label: str
    target: str  # unless that is the player
    changes: list[tuple[str, str, str]]  # each name, with its value before and after


def log_rows(entries: Sequence[LogEntry]) -> list[LogRow]:
    wanted = defaultdict(set)
    for entry in entries:
        wanted[entry.target_type].add(entry.target_id)
    names: dict[tuple[str, str], str] = {}
    for kind, ids in wanted.items():
        if (model := _model(kind)) and model is not Player:
            blobs = [field.name for field in model._meta.fields if isinstance(field, BinaryField)]  # live cards
            names |= {(kind, pk): f"{model._meta.verbose_name} {pk}".capitalize() for pk in ids}
            names |= {(kind, str(row.pk)): str(row) for row in model._default_manager.defer(*blobs).filter(pk__in=ids)}
    return [
        LogRow(
            entry,
            dict(Action.choices).get(entry.action, entry.action),
            names.get((entry.target_type, entry.target_id), ""),
            _changes(entry),
        )
        for entry in entries
    ]


def _involving(player_id: int) -> Q:
    return Q(actor=player_id) | Q(player=player_id) | Q(remark__text__contains=privacy.mention(player_id))


def _model(label: str) -> type[Model] | None:
    try:
        return apps.get_model(RENAMED.get(label, label))
    except (LookupError, ValueError):  # no target, or one of a kind that the room no longer has
        return None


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
    return privacy.named(str(value))
