"""A drop's schedule as it is typed: a box for each number of players dealt in."""

from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from casino.core import formats
from casino.core.http.forms import WholeNumberField
from gameplay.engine import MAX_PLAYERS, wording

COUNTS = range(wording.FEWEST, MAX_PLAYERS + 1)
BOX = (
    '<label>{0}<input type="text" inputmode="numeric" autocomplete="off" name="{1}" value="{2}" '
    'aria-label="Drop with {0} players"></label>'
)


class ScheduleWidget(forms.Widget):
    use_fieldset = True

    def format_value(self, value: Any) -> Any:
        return [*(value or ()), *[""] * len(COUNTS)][: len(COUNTS)]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.getlist(name) if hasattr(data, "getlist") else data.get(name)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        boxes = [(players, name, text) for players, text in zip(COUNTS, self.format_value(value), strict=True)]
        return format_html('<div class="drop-schedule">{}</div>', format_html_join("", BOX, boxes))


class ScheduleField(forms.Field):
    """Cleaned to the steps of the schedule. An empty box is as the one before it."""

    widget = ScheduleWidget

    def to_python(self, value: Any) -> list[list[int]]:
        steps, before = [], 0
        for players, text in zip(COUNTS, value or (), strict=False):
            if (chips := WholeNumberField().to_python(text)) not in (None, before):
                steps.append([players, before := chips or 0])
        return steps

    def prepare_value(self, value: Any) -> Any:
        if not value or isinstance(value[0], str):
            return value
        steps = dict(value)
        return [formats.number(steps[players]) if players in steps else "" for players in COUNTS]

    def in_words(self, value: Any) -> str:
        """For a stale form. `value` is the steps, or else the boxes as typed if they could not be read."""
        if value and isinstance(value[0], str):
            return ", ".join(filter(None, value))
        return wording.schedule(value, formats.number) if value else "none"
