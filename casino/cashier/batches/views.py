from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.db.models.functions import Upper
from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.cashier import selectors
from casino.cashier.models import CreditLimit, Tender
from casino.cashier.services import markers, sales
from casino.cashier.views.form_handling import COUNTED_ONCE, form_for, submitted
from casino.cashier.views.forms import ChipsForm, OpeningForm
from casino.core import formats
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message, row_or_404
from casino.core.shown_terms import INCOMPLETE, TermsForm
from casino.ledger.selectors import with_debts, with_wallets
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import services
from .groups import groups, supplied_tonight
from .models import Batch

CREDIT = "credit"


class IdsField(forms.Field):
    """A value may list many, because a request can have only a thousand fields."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        ids = " ".join(value or ()).split()
        if not all(each.isascii() and each.isdigit() and len(each) < 16 for each in ids):
            raise forms.ValidationError(INCOMPLETE)
        return [int(each) for each in ids]


class BatchForm(ChipsForm, TermsForm):
    """The page draws the last three itself."""

    tender = forms.ChoiceField(label="Paid by", choices=[*Tender.choices, (CREDIT, "Credit")], widget=forms.RadioSelect)
    player_ids = IdsField(error_messages={"required": "Tick at least one player."})
    past_limit = forms.BooleanField(required=False)
    last_seen = forms.IntegerField(required=False, min_value=0)

    def hidden_fields(self) -> list[forms.BoundField]:
        return [self["key"], self["shown"]]

    def visible_fields(self) -> list[forms.BoundField]:
        return [self["amount"], self["tender"]]

    def clean_tender(self) -> str:
        return "" if self.cleaned_data["tender"] == CREDIT else str(self.cleaned_data["tender"])


@requires(Can.SELL_AND_REDEEM)
def new_batch(request: PlayerRequest) -> HttpResponse:
    form = form_for(request, BatchForm, tender=Tender.CASH, past_limit=not CreditLimit.objects.exists())
    form.fields["amount"].label = "Chips for each"
    if batch := submitted(form, services.begin, actor=request.user):
        return _finish(request, batch)
    earlier = list(Batch.objects.annotate(players=Count("shares__receipt")).order_by("-pk")[:3])
    room, choices = Room.current(), groups()
    tonight = next((name for name, each in choices.items() if each.is_tonight), "members")
    chosen = request.GET.get("who", tonight)
    group = choices.get(chosen, choices["members"])
    people = Player.objects.people().filter(group.members, status=Player.Status.ACTIVE)
    if room.two_person:
        people = people.exclude(pk=request.user.pk)
    columns = ("pk", "username", "name", "wallet", "owed")
    rows = with_debts(with_wallets(people)).order_by(Upper("username")).values(*columns)
    page = Paginator(rows, services.MOST_PLAYERS).get_page(request.GET.get("page"))
    supplied = supplied_tonight()
    ticked = {each["pk"] for each in page if group.is_ticked} - supplied
    context = {
        "form": form,
        "groups": choices,
        "chosen": chosen,
        "page": page,
        "ticked": set(form.cleaned_data.get("player_ids", ())) if form.is_bound else ticked,
        "supplied": supplied,
        "terms": sales.terms(room),
        "may_pass_limit": markers.may_pass_limit(request.user),
        "needs_shift": selectors.needs_shift(request.user.pk),
        "opening": form_for(request, OpeningForm, "open"),
        "earlier": earlier,
    }
    return render(request, "batches/new.html", context)


@requires(Can.SELL_AND_REDEEM)
def batch(request: PlayerRequest, batch_id: int) -> HttpResponse:
    found = row_or_404(Batch, batch_id)
    if request.method == "POST":
        return _finish(request, found)
    shares = found.shares.select_related("player", "receipt__reversal").alias(is_served=Q(receipt__isnull=False))
    counts = _counts(found)
    page = page_of(request, shares.order_by("is_served", Upper("player__username")))
    return render(
        request, "batches/batch.html", {"batch": found, "page": page, "total": counts["served"] * found.chips} | counts
    )


def _counts(batch: Batch) -> dict[str, int]:
    left_out = Count("pk", filter=Q(is_done=True, receipt=None))
    return batch.shares.aggregate(
        served=Count("receipt"), left_out=left_out, to_do=Count("pk", filter=Q(is_done=False))
    )


def _finish(request: PlayerRequest, batch: Batch) -> HttpResponse:
    """A refusal partway leads to the batch's page as well, since a new form would serve the first players again."""
    with refusal_as_message(request):
        changed, counts = services.finish(batch=batch, actor=request.user), _counts(batch)
        done = f"Chips were issued to {formats.number(counts['served'])} of {formats.number(sum(counts.values()))}."
        report(request, changed and bool(counts["served"]), done, done if changed else f"{done} {COUNTED_ONCE}")
    return redirect(batch)
