"""Tells players which settings of a table or a tournament have changed."""

from collections.abc import Iterable

from django.db.models import Model
from django.utils.text import capfirst

from casino.core import formats
from casino.room.readers import in_room_formats
from gameplay.engine import wording

from .models import GAME_NAMES, LIMIT_NAMES


@in_room_formats()
def changes_in_words(old: Model, new: Model, names: Iterable[str]) -> str:
    """Such as "Ante: 20 (was 10). Seats: 8 (was 6)." """
    labels = {field.name: capfirst(str(field.verbose_name)) for field in new._meta.fields}
    return " ".join(f"{labels[name]}: {_value(new, name)} (was {_value(old, name)})." for name in names)


def _value(row: Model, name: str) -> str:
    value = getattr(row, name)
    if name == "game":
        return str(GAME_NAMES[value])
    if name == "private":
        return "yes" if value else "no"
    if name == "limit":
        return LIMIT_NAMES[value].lower()
    if name == "drops":
        return wording.schedule(value, formats.number) if value else "none"
    if name == "rake_basis_points":
        return formats.percent(value)
    if name == "shares":
        return ", ".join(formats.percent(share) for share in value) or "by field size"
    if name.endswith("_seconds"):
        return f"{value} s"
    if name == "late_levels":
        return f"to level {value}" if value else "none"
    return formats.number(value) if isinstance(value, int) else str(value)
