from django import template

from casino.membership.sign_in import two_factor

register = template.Library()
register.filter("passkeys_work", two_factor.passkeys_work)
