"""Signing in, and reading a page without depending on where its template breaks lines."""

from django.test import Client
from django.utils.html import strip_tags


def browser_of(person):
    client = Client()
    client.force_login(person)
    return client


def markup(response):
    """The HTML with each run of white space as one space, which is how a browser reads it."""
    return " ".join(response.text.split())


def words(response):
    """What a page says, without its tags and line breaks."""
    return " ".join(strip_tags(response.text).split())
