from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from casino.cashier.models import Receipt, Tender
from casino.cashier.services.checks import MAX_TEXT
from casino.cashier.services.receipts import KINDS
from casino.cashier.settling.models import Settlement
from casino.core.http.edit_forms import EditForm
from casino.core.http.forms import CashField, OnceForm, SearchForm, WholeNumberField
from casino.core.shown_terms import TermsForm
from casino.ledger.models import Entry
from casino.players.models import Player
from tables.models import Table

PLAIN = {"autocomplete": "off"}


def tender_field(label: str = "Tender") -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=Tender.choices, initial=Tender.CASH, widget=forms.RadioSelect)


def text_field(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=MAX_TEXT, widget=forms.TextInput(PLAIN), **options)


class PaymentForm(forms.Form):
    tender = tender_field()
    reference = text_field(required=False, help_text="Optional: a slip or check number, never a card's number.")


class AnswerForm(forms.Form):
    reason = text_field(help_text="Only staff see it.")


class ReasonForm(OnceForm, AnswerForm):
    pass


class ChipsForm(OnceForm):
    amount = WholeNumberField(label="Chips")
    field_order = ["direction", "amount"]


class ExchangeForm(ChipsForm, PaymentForm, TermsForm):
    pass


class MarkerForm(ChipsForm, TermsForm):
    pass


class LimitForm(EditForm, OnceForm):
    chips = WholeNumberField(label="Credit limit in chips", required=False)


class PromotionForm(ChipsForm, ReasonForm):
    pass


class AdjustmentForm(PromotionForm):
    direction = forms.ChoiceField(choices=[("add", "Add"), ("take", "Take away")], widget=forms.RadioSelect)

    def clean(self) -> None:
        if self.cleaned_data.pop("direction", "") == "take" and "amount" in self.cleaned_data:
            self.cleaned_data["amount"] *= -1


class CorrectionForm(AdjustmentForm):
    """An adjustment that can name what it corrects."""

    receipt = forms.ModelChoiceField(
        Receipt.objects.all(),
        required=False,
        label="Receipt that it corrects",
        widget=forms.TextInput({"inputmode": "numeric"} | PLAIN),
        error_messages={"invalid_choice": "There is no receipt with that number."},
    )
    table = forms.ModelChoiceField(Table.objects.none(), required=False, label="Or the table", empty_label="None")
    hand = WholeNumberField(required=False, label="And the hand's number")

    def offer_tables_of(self, player: Player) -> None:
        played = player.sittings.exclude(account=None).values("table")
        tables = Table.objects.filter(pk__in=played).only("name").order_by("-pk")
        self.fields["table"].queryset = tables  # type: ignore[attr-defined]


class CashOutForm(ChipsForm):
    tender = tender_field("Paid by")


class WithdrawalForm(forms.Form):
    cash_out_id = forms.IntegerField(widget=forms.HiddenInput)


class OpeningForm(OnceForm):
    opening_float = CashField(label="Float", help_text="The cash in the drawer as you start.")


class FillForm(OnceForm):
    amount = CashField(label="Cash from the safe")


class ReturnForm(ReasonForm):
    amount = CashField(label="Cash to the safe")
    field_order = ["amount"]


class FloatForm(ReasonForm):
    amount = CashField(label="The right float", help_text="The cash that was really in the drawer at the start.")
    field_order = ["amount"]


class CountForm(forms.Form):
    round = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10_000)
    amount = CashField(label="Cash in the drawer", help_text="All of it, with the float. Count it alone.")


class CutOffForm(forms.Form):
    cut_off = forms.DateTimeField(
        label="Cut-off",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        input_formats=["%Y-%m-%dT%H:%M"],
        help_text="Left empty, it is this moment.",
    )
    method = forms.ChoiceField(label="Payments go", choices=Settlement.Method.choices, widget=forms.RadioSelect)

    def clean_cut_off(self) -> datetime | None:
        cut_off: datetime | None = self.cleaned_data["cut_off"]
        if cut_off and not 2000 <= cut_off.year < 3000:
            raise ValidationError("Check the year.")
        return cut_off


class SettlementForm(OnceForm, TermsForm, CutOffForm):
    """Confirms a proposal, to the microsecond of its cut-off."""

    cut_off = forms.DateTimeField(widget=forms.HiddenInput)
    method = forms.ChoiceField(choices=Settlement.Method.choices, widget=forms.HiddenInput)


class DuePaymentForm(OnceForm, TermsForm):
    due_id = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**62)
    money = CashField(label="Amount", error_messages={"required": "Type the amount that was paid."})
    tender = forms.ChoiceField(choices=Tender.choices, required=False)


class NoteForm(EditForm, forms.Form):
    text = text_field(label="Payment note", required=False)


class ReceiptFilter(SearchForm):
    kind = forms.ChoiceField(
        required=False,
        choices=[("", "Every kind"), *((kind, Entry.Kind(kind).label) for kind in KINDS)],
        widget=forms.Select({"aria-label": "Kind"}),
    )


class ImportForm(forms.Form):
    file = forms.FileField(label="CSV or xlsx file", widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}))
    digest = forms.CharField(required=False)  # of the preview that is being confirmed
