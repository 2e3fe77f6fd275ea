from django import template
from django.template.defaultfilters import pluralize

register = template.Library()


@register.filter
def short_of(signed_up: int, needed: int) -> str:
    more = needed - signed_up
    return f"Needs {more:,}{' more' if signed_up else ''} player{pluralize(more)}"
