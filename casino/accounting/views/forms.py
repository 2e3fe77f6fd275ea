from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.validators import RegexValidator

from casino.accounting import chart_of_accounts
from casino.accounting.exports import EXPORTS
from casino.accounting.reports import periods
from casino.accounting.reports.base import FORMATS, choice_field, player_field
from casino.cashier.models import Tender
from casino.core.http.edit_forms import EditForm
from casino.core.http.forms import DayField
from casino.core.http.refusals import refusal_as_form_error
from casino.ledger.models import Entry

AccountFields = tuple[str, forms.BoundField, forms.BoundField]

ENTRY_FILTERS = {
    "kind": choice_field(Entry.Kind.choices, "Every kind"),
    "account_kind": choice_field(
        [(kind, heading.label) for kind, heading in chart_of_accounts.HEADINGS.items()], "Every account"
    ),
    "account": forms.CharField(required=False, max_length=60, widget=forms.HiddenInput),
    "player": player_field(),
}
NO_FORMULA = RegexValidator(
    r"\A[=+@-]|[\r\n]", "Use one line that does not start with =, +, - or @.", inverse_match=True
)


def _day(label: str) -> forms.DateField:
    return DayField(label=label, required=False, error_messages={"invalid": "Give a date as 2027-01-31."})


def format_field(label: str) -> forms.ChoiceField:
    choices = [(slug, each.title) for slug, each in EXPORTS.items()]
    return forms.ChoiceField(label=label, choices=choices, error_messages={"required": "Choose a format."})


class Query(forms.Form):
    """A period, a cursor, and a page's own filters."""

    since, until = _day("From"), _day("To")
    after = forms.IntegerField(required=False, min_value=0, max_value=2**62)

    def __init__(self, data: Mapping[str, Any], filters: Mapping[str, forms.Field]) -> None:
        super().__init__(dict(data.items()))
        self.fields.update(filters)
        self.names = list(filters)

    def period(self) -> periods.Period | None:
        """The chosen period, or None if the form has errors. It fills in dates that were left empty."""
        if self.is_valid():
            with refusal_as_form_error(self):
                period = periods.period(self.cleaned_data["since"], self.cleaned_data["until"])
                self.data = {**self.data, "since": period.since, "until": period.until}
                return period
        return None

    def chosen(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.names if self.cleaned_data[name]}

    def filters(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names]


class ReportQuery(Query):
    format = choice_field([(each, each) for each in FORMATS], "A page")
    unit = choice_field([("chips", "Chips"), ("money", "Money")], "The report's own")


class ChartOfAccountsForm(EditForm, forms.Form):
    date_format = forms.ChoiceField(
        label="QuickBooks date format",
        choices=[(each, each) for each in chart_of_accounts.DATE_FORMATS],
        help_text="The one that your company uses.",
    )
    tax_rate = forms.CharField(
        label="Xero tax rate",
        max_length=50,
        validators=[NO_FORMULA],
        help_text="Its exact name, which varies by country.",
    )

    def __init__(self, data: Mapping[str, Any] | None) -> None:
        super().__init__(data, initial=chart_of_accounts.current())
        for kind, account in chart_of_accounts.LABELS.items():
            for part, what, length in [("name", "QuickBooks name", 200), ("code", "Xero code", 10)]:
                label = f"{account}: {what}"
                self.fields[f"{kind}_{part}"] = forms.CharField(
                    label=label,
                    required=kind in chart_of_accounts.HEADINGS,
                    max_length=length,
                    validators=[NO_FORMULA],
                    widget=forms.TextInput({"aria-label": label}),
                )

    def accounts(self) -> list[AccountFields]:
        return [self._fields(kind, each.label) for kind, each in chart_of_accounts.HEADINGS.items()]

    def tenders(self) -> list[AccountFields]:
        return [self._fields(chart_of_accounts.CLEARING[tender], label) for tender, label in Tender.choices]

    def _fields(self, key: str, label: str) -> AccountFields:
        return label, self[f"{key}_name"], self[f"{key}_code"]
