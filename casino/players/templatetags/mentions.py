from django import template

from casino.players.mentions import named

register = template.Library()
register.filter("named", named)
