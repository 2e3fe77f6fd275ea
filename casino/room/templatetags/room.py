from django import template

from casino.room import privacy

register = template.Library()
register.filter("named", privacy.named)
