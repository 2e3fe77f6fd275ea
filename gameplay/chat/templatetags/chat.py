from django import template
from django.db.models import QuerySet

from gameplay.chat import selectors
from gameplay.chat.models import Message

register = template.Library()


@register.simple_tag
def room_announcements() -> QuerySet[Message]:
    return selectors.banners().filter(table=None)
