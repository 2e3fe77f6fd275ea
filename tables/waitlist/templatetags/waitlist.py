from datetime import datetime

from django import template

from casino.clock import room_time
from tables.waitlist import selectors

register = template.Library()
register.simple_tag(selectors.spots_of, name="spots_of")


@register.filter
def seconds_left(until: datetime) -> int:
    return max(int((until - room_time.now()).total_seconds()), 0)
