from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from tables.forms import TableSettingsForm
from tables.models import Table


class TableForm(TableSettingsForm):
    def __init__(self, data: Any, table: Table | None) -> None:
        super().__init__(data, forms.model_to_dict(table) if table else {})

    def clean_name(self) -> str:
        """Players tell tables apart by name. This also stops a re-post from opening a second one."""
        name: str = self.cleaned_data["name"]
        namesakes = Table.objects.filter(name=name).exclude(status=Table.Status.CLOSED)
        if "name" in self.changed_data and namesakes.exists():
            raise ValidationError("A table with that name is already open.")
        return name
