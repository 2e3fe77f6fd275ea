"""Writes the commonest widgets as Django's templates do. Those take 100 ms for a list of the time zones."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from django.forms.renderers import DjangoTemplates
from django.http import HttpRequest
from django.template import Context
from django.template.base import render_value_in_context
from django.utils.safestring import SafeData, SafeString

FOLDER = "django/forms/widgets"
INPUTS = {f"{FOLDER}/{kind}.html" for kind in ("checkbox", "date", "email", "hidden", "number", "text", "time")}
_ESCAPING = Context()


class Renderer(DjangoTemplates):
    def render(self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None) -> str:
        if template_name in INPUTS:
            return SafeString(_input(context["widget"]))
        if template_name == f"{FOLDER}/select.html":
            return SafeString("".join(_select(context["widget"])))
        return super().render(template_name, context, request)


def _input(widget: Mapping[str, Any]) -> str:
    value = "" if widget["value"] is None else f' value="{_text(widget["value"])}"'
    return f'<input type="{widget["type"]}" name="{_text(widget["name"])}"{value}{_attributes(widget)}>'


def _select(widget: Mapping[str, Any]) -> Iterator[str]:
    yield f'<select name="{_text(widget["name"])}"{_attributes(widget)}>'
    for group, options, _ in widget["optgroups"]:
        if group:
            yield f'\n  <optgroup label="{_label(group)}">'
        for each in options:
            yield f'\n  <option value="{_text(each["value"])}"{_attributes(each)}>{_label(each["label"])}</option>\n'
        if group:
            yield "\n  </optgroup>"
    yield "\n</select>"


def _attributes(widget: Mapping[str, Any]) -> str:
    given = ((_text(name), value) for name, value in widget["attrs"].items() if value is not False)
    return "".join(f" {name}" if value is True else f' {name}="{_text(value)}"' for name, value in given)


def _label(value: object) -> str:
    return _text(value) if isinstance(value, str) else render_value_in_context(value, _ESCAPING)


def _text(value: object) -> str:
    return str(value) if isinstance(value, SafeData) else escape(str(value))
