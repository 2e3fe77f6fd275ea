"""A form that edits something stored carries the values that it showed, so that a stale page undoes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import msgspec
from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from django.utils.functional import cached_property

from casino.core.db.locks import one_at_a_time
from casino.core.shown_terms import INCOMPLETE

Inputs = dict[str, list[str]]  # as a browser sends them
Values = dict[str, Any]


@contextmanager
def editing(request: HttpRequest, model: type[Model], pk: int | None = None) -> Iterator[None]:
    """Read the row, build its form and save it within this block. A post waits for others, and locks the row."""
    if request.method != "POST":
        yield
        return
    with one_at_a_time(f"editing {model._meta.label}"):
        if pk is not None:
            list(model._default_manager.select_for_update(no_key=True).filter(pk=pk).values("pk"))
        yield


class Change(NamedTuple):
    """What was saved from elsewhere, in words. `typed` is empty unless this form would replace it."""

    label: str
    was: str
    now: str
    typed: str


class EditForm(forms.BaseForm):
    """Its initial values must be what is stored now. parts/errors.html draws its version and any conflict.

    If they differ from those that the page showed, the form is invalid. It comes back with the new value of each
    field that the user left alone, and with what they typed in the rest. A change that agrees with what was typed is
    no conflict, so the form can be sent twice.
    """

    is_new = False  # nothing is stored yet
    unversioned = frozenset({"key", "why"})  # about the request, and not about what it edits
    conflict: tuple[Change, ...] = ()

    @property
    def version_name(self) -> str:
        return f"version-{type(self).__name__}"

    @property
    def version(self) -> str:
        return "" if self.is_new else msgspec.json.encode(self._stored).decode()

    def full_clean(self) -> None:
        try:
            changes = self._catch_up()
        except msgspec.DecodeError:
            super().full_clean()
            self.add_error(None, INCOMPLETE)
            return
        super().full_clean()
        self.conflict = tuple(change for each in changes.values() for change in each)
        for name, (change, *_) in changes.items():
            if name in self.fields:
                mark = f"to {change.now}" if change.typed else f"from {change.was}"
                self.add_error(name, f"Changed elsewhere {mark}.")

    def is_valid(self) -> bool:
        return super().is_valid() and not self.conflict

    def inputs(self) -> MultiValueDict[str, str]:
        """A copy of what was sent."""
        return MultiValueDict(dict(self.data.lists()) if isinstance(self.data, MultiValueDict) else {})

    def stored_inputs(self) -> Inputs:
        return {field.html_name: as_inputs(field) for field in self._versioned()}

    def values_of(self, inputs: MultiValueDict[str, str]) -> Values:
        """What the inputs mean. Extend it if two ways to fill in the form store the same thing."""
        return {field.name: _meaning(field, inputs) for field in self._versioned()}

    def inputs_for(self, name: str) -> list[str]:
        return [self.add_prefix(name)]

    def describe(self, name: str, was: Any, now: Any, typed: Any) -> list[Change]:
        field = self.fields[name]
        own = "" if typed in (was, now) else _in_words(field, typed)
        return [Change(str(self[name].label), _in_words(field, was), _in_words(field, now), own)]

    @cached_property
    def _stored(self) -> Inputs:
        return self.stored_inputs()

    def _versioned(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.unversioned and not field.field.disabled]

    def _catch_up(self) -> dict[str, list[Change]]:
        """Brings the untouched fields up to date, and returns the changes if any is a conflict."""
        if self.is_new or not self.is_bound or self.version_name not in self.data:
            return {}
        shown = self._stored | msgspec.json.decode(self.data[self.version_name], type=Inputs)
        data = self.inputs()
        was, now, typed = map(self.values_of, [MultiValueDict(shown), MultiValueDict(self._stored), data])
        changed = [name for name in now if was[name] != now[name]]
        if all(typed[name] == now[name] for name in changed):
            return {}
        for name in changed:
            if typed[name] == was[name]:
                for each in self.inputs_for(name):
                    data.setlist(each, self._stored[each])
        self.data = data
        return {name: self.describe(name, was[name], now[name], typed[name]) for name in changed}


def as_inputs(field: forms.BoundField) -> list[str]:
    """What a browser sends for a field that is left at its initial value."""
    if isinstance(field.field, forms.BooleanField):
        return ["on" if field.initial else ""]
    return _texts(field.field, field.initial) or ([] if isinstance(field.field, forms.MultipleChoiceField) else [""])


def _texts(field: forms.Field, value: Any) -> list[str]:
    text = field.widget.format_value(field.prepare_value(value))
    return [str(each) for each in text] if isinstance(text, list) else [text] if text else []


def _meaning(field: forms.BoundField, inputs: MultiValueDict[str, str]) -> Any:
    typed = field.field.widget.value_from_datadict(inputs, MultiValueDict(), field.html_name)
    try:
        value = field.field.clean(typed)
    except ValidationError:
        return typed
    return sorted(value) if isinstance(field.field, forms.MultipleChoiceField) else value


def _in_words(field: forms.Field, value: Any) -> str:
    if hasattr(field, "in_words"):  # a field of several boxes words its own value
        return str(field.in_words(value))
    if isinstance(field, forms.BooleanField):
        return "on" if value else "off"
    texts = _texts(field, value)
    if isinstance(field, forms.ChoiceField):
        labels = {str(key): str(label) for key, label in field.widget.choices}
        texts = [labels.get(text, text) for text in texts]
    return ", ".join(texts) or "empty"
