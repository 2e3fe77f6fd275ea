from typing import Any

import msgspec
from django import template

from gameplay.engine import VARIANTS

register = template.Library()


@register.filter
def variant(game: str, field: str) -> object:
    """One field of a variant: `table.game|variant:"short_name"`."""
    return getattr(VARIANTS[game], field)


@register.simple_tag
def variants() -> dict[str, Any]:
    """Each variant's fields by its code, for a loop or for `json_script`."""
    return {code: msgspec.structs.asdict(each) for code, each in VARIANTS.items()}
