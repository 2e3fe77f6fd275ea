from django import template

from ..tabs import tabs

register = template.Library()
register.simple_tag(tabs, name="staff_tabs")
