from django import template
from django.template.defaultfilters import pluralize

from casino.core import formats

register = template.Library()


@register.filter
def short_of(signed_up: int, needed: int) -> str:
    more = needed - signed_up
    return f"Needs {formats.number(more)}{' more' if signed_up else ''} player{pluralize(more)}"
