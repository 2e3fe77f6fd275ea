from typing import Any

import msgspec
from django import template

from casino.core import formats
from gameplay.dealer.terms import terms_of
from gameplay.engine import LIMITS, VARIANTS, wording

register = template.Library()


@register.filter
def variant(game: str, field: str) -> object:
    """One field of a variant: `table.game|variant:"short_name"`."""
    return getattr(VARIANTS[game], field)


@register.simple_tag
def variants() -> dict[str, Any]:
    """Each variant's fields by its code, for a loop or for `json_script`."""
    return {code: msgspec.structs.asdict(each) for code, each in VARIANTS.items()}


@register.filter
def limit(code: str, field: str) -> object:
    return getattr(LIMITS[code], field)


@register.simple_tag
def limits() -> dict[str, Any]:
    return {code: msgspec.structs.asdict(each) for code, each in LIMITS.items()}


@register.filter
def in_words(table: object, which: str) -> object:
    """One of the engine's wordings of a table's terms, or a series': `table|in_words:"stakes"`."""
    terms = terms_of(table)
    return wording.fee_name(terms) if which == "fee_name" else getattr(wording, which)(terms, formats.number)


register.filter("stakes", terms_of)
