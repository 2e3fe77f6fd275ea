"""One family of refusals, and what each interface makes of it."""

import json
import subprocess
import sys

import pytest
from django import forms
from django.core.management import CommandError, call_command

from casino.core.console.commands import RoomCommand
from casino.core.errors import Busy, Invalid, NotAllowed, Refused
from casino.core.http.api_problems import TYPE_PREFIX, response_to
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message
from gameplay.engine import IllegalMove


class When(forms.Form):
    day = forms.CharField(required=False)


class What(forms.Form):
    seats = forms.CharField(required=False)


def test_the_rules_and_hand_records_refuse_without_django():
    check = "import sys, gameplay.phh; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_form_shows_each_reason_by_its_field_or_at_the_top():
    when, what = When({}), What({})
    with refusal_as_form_error(when, what):
        raise Invalid({"day": ["Too soon.", "100% full."], "seats": "Too few.", "hidden": "Wrong."})
    assert when.errors == {"day": ["Too soon.", "100% full."], "__all__": ["Wrong."]}
    assert what.errors == {"seats": ["Too few."]}


def test_no_page_hides_a_refusal_of_the_person(rf):
    for shown in (refusal_as_form_error(When({})), refusal_as_message(rf.get("/"))):
        with pytest.raises(NotAllowed), shown:
            raise NotAllowed("Not you.")


@pytest.mark.parametrize(
    ("refusal", "status", "code", "detail"),
    [
        (Refused("No."), 422, "refused", "No."),
        (NotAllowed("No."), 422, "refused", "No."),
        (IllegalMove("No."), 422, "refused", "No."),
        (Busy("No."), 503, "unavailable", "No."),
        (Invalid({"day": "No."}), 400, "invalid-input", "day: No."),
    ],
)
def test_the_api_and_a_command_report_every_kind(refusal, status, code, detail):
    response = response_to(refusal)
    body = json.loads(response.content)
    assert (response.status_code, body["type"], body["detail"]) == (status, TYPE_PREFIX + code, detail)

    class Command(RoomCommand):
        def handle(self, **options):
            raise refusal

    with pytest.raises(CommandError, match=r"^No\.$") as caught:
        call_command(Command())
    assert caught.value.returncode == 1
