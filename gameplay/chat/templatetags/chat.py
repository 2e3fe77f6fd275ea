from django import template
from django.db.models import QuerySet

from gameplay.chat import selectors
from gameplay.chat.models import Line

register = template.Library()


@register.simple_tag
def room_announcements() -> QuerySet[Line]:
    return selectors.standing().filter(table=None)
