from django import template

from casino.core.templatetags.reuse import address_of, cached_include

from ..tabs import tabs

register = template.Library()
register.simple_tag(tabs, name="staff_tabs")


@register.simple_tag
def tab(path: str, route: str, label: str) -> str:
    """One of everyone's tabs."""
    address = address_of(route)
    is_current = path == address or (address != "/" and address in path)
    return cached_include("parts/tab.html", to=route, label=label, is_current=is_current)
