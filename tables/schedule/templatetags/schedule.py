from django import template

from tables.schedule import selectors

register = template.Library()
register.simple_tag(selectors.next_opening, name="next_opening")
