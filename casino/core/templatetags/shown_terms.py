from django import template

from casino.core.shown_terms import as_json

register = template.Library()
register.filter("as_json", as_json)
