"""The words for a logged value, and for its name."""

import calendar
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from typing import Any

from django.db.models import Model

from casino.accounting.chart_of_accounts import HEADINGS
from casino.backoffice.floor.models import Flag
from casino.cashier.models import Approval, Tender
from casino.core import formats
from casino.players.mentions import MENTION
from casino.room.models import Room
from tables.models import Table
from tables.tournaments.models import Tournament

from .targets import KINDS, Link, Ref

Phrase = list[str | Ref | Link]

REFERENCES = {  # values that are ids, and of what
    "api_key": "api_key",
    "corrects_receipt": "receipt",
    "corrects_table": "table",
    "events": "tournament",
    "guest_list": "guest_list",
    "request": "approval",
    "reverses": "receipt",
    "series_id": "series",
    "shift": "shift",
    "structure": "structure",
    "structure_id": "structure",
    "table": "table",
}
MONEY = {"money", "float", "expected", "counted"}
TIMES: dict[str, Callable[[str], date | time]] = {
    **dict.fromkeys(["starts_at", "expires_at", "until", "from", "cut_off", "time"], datetime.fromisoformat),
    **dict.fromkeys(["first_date", "last_date"], date.fromisoformat),
    **dict.fromkeys(["starts", "closes"], time.fromisoformat),
}
UNITS = {
    **dict.fromkeys(["chips", "stack", "pot", "buy_in", "daily", "weekly", "monthly"], ("chip", "chips")),
    **dict.fromkeys(["turn_seconds", "time_bank_seconds", "pause_seconds", "seconds_left"], ("second", "seconds")),
    "deliveries": ("delivery", "deliveries"),
    "grace_minutes": ("minute", "minutes"),
    "limit_wait_hours": ("hour", "hours"),
    "max_uses": ("person", "people"),
    "payments": ("payment", "payments"),
    "per_minute": ("request", "requests"),
    "players": ("player", "players"),
}
NAMES = {  # where a field's own name is no noun, or there is no field
    **{period: f"{period} limit" for period in ("daily", "weekly", "monthly")},
    **{f"{kind}_name": f"QuickBooks name of {heading.label}" for kind, heading in HEADINGS.items()},
    **{f"{kind}_code": f"Xero code of {heading.label}" for kind, heading in HEADINGS.items()},
    "best": "number of results that count",
    "closes": "closing time",
    "day_ends_hour": "end of the gaming day",
    "fund_use": "use of the fund",
    "grace_minutes": "time that seats are held",
    "needs_approval": "approval of each person",
    "news": "posts",
    "on_break": "break",
    "overflow_at": "waiting list that opens another table",
    "private": "privacy",
    "seconds_left": "time left",
    "signup": "way to join",
    "starts": "starting time",
    "to_fund": "fund's share of each entry",
}


def _count(number: int, one: str, many: str) -> str:
    return f"{formats.number(abs(number))} {one if abs(number) == 1 else many}"


def _request(kind: str) -> str:
    label = dict(Approval.KINDS).get(kind, kind).lower()
    if kind == "over_short":
        return "the undoing of an over or short"
    return label if kind == "compensation" else f"{'an' if label[0] in 'aeiou' else 'a'} {label}"


WORDS: dict[str, Callable[[Any], str]] = {  # by a value's name, with or without its kind of target, or a slot's form
    "approval.kind": _request,
    "ending": lambda status: {"closed": "closed the standings of"}.get(status, status),
    "fault": lambda text: f"“{text}”",
    "flag": lambda kind: dict(Flag.Kind.choices).get(kind, kind).lower(),
    "method": lambda method: "through the host" if method == "room" else "between players",
    "minus": lambda chips: formats.MINUS * (chips < 0) + _count(chips, *UNITS["chips"]),
    "name": lambda text: f"“{text}”",
    "rake_basis_points": formats.percent,
    "role": str,
    "shared": lambda shared: "made" if shared else "revoked",
    "shares": formats.percent,
    "sign": lambda chips: (formats.MINUS if chips < 0 else "+") + _count(chips, *UNITS["chips"]),
    "status": lambda status: status.replace("cancelled", "canceled"),
    "tender": lambda tender: Tender(tender).label.lower(),
    "to_or_from": lambda chips: "to" if chips < 0 else "from",
    "verdict": str,
    "weekdays": lambda day: calendar.day_name[day],
}


def name_of(kind: str, name: str) -> str:
    field = _fields(kind).get(name)
    return NAMES.get(name) or (str(field.verbose_name) if field else name.removesuffix("_id").replace("_", " "))


def words_for(kind: str, name: str, value: Any, room: Room, form: str = "") -> Phrase:
    """`kind` is the entry's kind of target."""
    if value in (None, "", []):
        return ["none"]
    if is_grid(value):
        return ["; ".join("/".join(map(str, row)) for row in value)]
    if isinstance(value, list):
        return listed([words_for(kind, name, each, room) for each in value])
    if name in REFERENCES and isinstance(value, int):
        return [Ref(REFERENCES[name], str(value))]
    if name in MONEY:
        money = formats.money(abs(Decimal(value)), room.currency)
        return [f"{money} {'short' if Decimal(value) < 0 else 'over'}" if form == "over_short" else money]
    pieces = MENTION.split(_text(kind, name, value, form))  # text, a whole mention, its id, text...
    return [Ref("player", each) if at % 3 else each for at, each in enumerate(pieces) if at % 3 != 1]


def is_grid(value: Any) -> bool:
    """Such as a structure's levels, which are too long for a sentence."""
    return isinstance(value, list) and any(isinstance(each, list) for each in value)


def listed(phrases: Sequence[Phrase]) -> Phrase:
    """A, B and C."""
    joints = [*[", "] * (len(phrases) - 2), " and ", ""][-len(phrases) :]
    return [piece for phrase, joint in zip(phrases, joints, strict=False) for piece in [*phrase, joint]]


def _text(kind: str, name: str, value: Any, form: str) -> str:
    if word := WORDS.get(form or f"{kind}.{name}") or WORDS.get(name):
        return word(value)
    if (field := _fields(kind).get(name)) and field.choices:
        return str(dict(field.flatchoices).get(value, value))
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int):
        return _count(value, *UNITS[name]) if name in UNITS else formats.number(value)
    return formats.when(TIMES[name](value)) if name in TIMES else str(value)


@cache
def _fields(kind: str) -> dict[str, Any]:
    """A series also logs the settings of its tables or tournaments."""
    models: list[type[Model]] = [Tournament, Table] if kind == "series" else []
    return {field.name: field for model in [*models, KINDS[kind].model] for field in model._meta.fields}
