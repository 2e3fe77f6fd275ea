"""Somebody who opens pages and presses their buttons, and what came of each press."""

import re
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple

from django.apps import apps
from django.contrib import messages
from django.db import connection, transaction
from django.forms import BaseForm
from django.test import Client

from harness.buttons import Page
from tests.support.factories import PASSWORD, totp_code

# What any request may write though it does nothing: a note of the visit, an empty wallet, and a call to the dealer.
NO_CHANGE = {
    "Address",
    "Account",
    "Table.version",
    "Table.due_at",
    "Table.look_at",
    "Table.waitlist_due",
    "Tournament.due_at",
    "Player.last_login",
    "Session.session_data",
    "Session.expire_date",
}


class Result(NamedTuple):
    status: int
    changed: list[str]  # the models
    claimed: list[str]  # the messages of success
    refused: list[str]  # the messages of error, and the form's errors


class Visitor:
    def __init__(self, player=None):
        self.client = Client(enforce_csrf_checks=True, headers={"origin": "http://testserver"})
        self.templates = set()
        if player:
            self.fill_in("/accounts/login/", login=player.username, password=PASSWORD)
        if player and player.is_staff:
            self.fill_in("/accounts/two-factor/code/", code=totp_code())
        if player:
            self.fill_in("/accounts/confirm/", password=PASSWORD)

    def fill_in(self, page, **typed):
        button = self.open(page)[0]
        assert self.client.post(button.address, button.inputs | typed).status_code == 302

    def open(self, page):
        """The page's buttons, or None if it is only for posts."""
        response = self.client.get(page)
        if response.status_code == 405:
            return None
        if response.status_code != 200 or not response["Content-Type"].startswith("text/html"):
            return []
        self.templates |= {each.name for each in response.templates}
        return list(Page(page, response.text).buttons())

    def press(self, button):
        self.client.cookies.pop("messages", None)
        for upload in button.inputs.get("file", ()):
            upload.seek(0)
        with _watching() as changed:
            response = self.client.post(button.address, button.inputs)
            response.getvalue()  # to the end of a download
        said = list(messages.get_messages(response.wsgi_request))
        shown = [response.context[name] for name in response.context.keys()] if response.templates[1:] else []  # noqa: SIM118
        errors = [form.errors.as_text() for form in shown if issubclass(type(form), BaseForm) and form.errors]
        claimed, refused = (
            [each.message for each in said if each.level == level] for level in (messages.SUCCESS, messages.ERROR)
        )
        return Result(response.status_code, changed, claimed, refused + errors)


@contextmanager
def undone_afterward(visitors):
    cookies = [deepcopy(each.client.cookies) for each in visitors]
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    for visitor, kept in zip(visitors, cookies, strict=True):
        visitor.client.cookies = kept


@contextmanager
def _watching():
    """Fills a list with the models whose rows differ afterward. Each is read just before the first write to it."""
    models = {each._meta.db_table: each for each in apps.get_models() if each.__name__ not in NO_CHANGE}
    before, changed = {}, []

    def watch(execute, sql, *arguments):
        written = re.match(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)', sql)
        if written and (model := models.get(written[1])) and model not in before:
            before[model] = _rows(model)
        return execute(sql, *arguments)

    with connection.execute_wrapper(watch):
        yield changed
    changed += [model.__name__ for model, rows in before.items() if _rows(model) != rows]


def _rows(model):
    names = [each.attname for each in model._meta.concrete_fields if f"{model.__name__}.{each.name}" not in NO_CHANGE]
    return list(model._base_manager.order_by("pk").values_list(*names))
