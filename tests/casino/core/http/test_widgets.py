from decimal import Decimal

import pytest
from django import forms
from django.forms.renderers import DjangoTemplates
from django.utils.functional import lazystr
from django.utils.safestring import mark_safe

from casino.core.http.widgets import Renderer

ODD = "<b a='1'>\"&"
CHOICES = [("", "None"), (ODD, ODD), (2, Decimal("1000.50")), (ODD, [(3, lazystr(ODD)), (4, mark_safe("&amp;"))])]
PLAIN = (forms.CheckboxInput, forms.DateInput, forms.EmailInput, forms.HiddenInput, forms.NumberInput, forms.TextInput)


@pytest.mark.parametrize(
    "widget", [*(each() for each in PLAIN), forms.TimeInput(), forms.Select(choices=CHOICES), forms.SelectMultiple()]
)
def test_a_widget_is_written_as_django_writes_it(widget):
    attributes = {"required": True, "disabled": False, "max": 10_000, "title": ODD, "data-none": None}
    for value in (None, "", ODD, 3, True):
        ours, theirs = (widget.render(ODD, value, attributes, each) for each in (Renderer(), DjangoTemplates()))
        assert (ours, type(ours)) == (theirs, type(theirs))
