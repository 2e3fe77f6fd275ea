"""Settling up: the host's page, and each player's own lines."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.clock import room_time
from casino.core import formats
from casino.core.http.edit_forms import editing
from casino.core.http.forms import SearchForm
from casino.core.http.outcomes import Outcome, report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message, row_or_404
from casino.core.shown_terms import Terms
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from ..models import Receipt, Tender
from ..selectors import needs_shift
from ..settling import payments, selectors, services
from ..settling.models import Due, Payment, PaymentNote, Position, Settlement
from . import forms
from .form_handling import COUNTED_ONCE, form_for, submitted

READERS = (Can.SELL_AND_REDEEM, Can.READ_BOOKS)
EARLIER = 6  # settlements that the page lists


class Row(NamedTuple):
    """A payment as a page shows it. `form` is the values of its form, if the reader may mark it."""

    due: Due
    note: str
    receipts: list[Receipt]
    changed: bool
    form: dict[str, Any] | None


@requires(*READERS)
def settle_up(request: PlayerRequest) -> HttpResponse:
    """Shows a proposal if one is asked for, or if there has been no settlement. Otherwise it shows the latest."""
    last = selectors.latest()
    confirming = form_for(request, forms.SettlementForm, "settle")
    if made := submitted(confirming, services.settle, actor=request.user):
        done = "Settled up. Everyone can now see their own payments."
        report(request, not made.is_repeat, done, f"That made settlement {made.pk}. {COUNTED_ONCE}")
        return redirect("settle_up")
    if last and not (confirming.is_bound or "method" in request.GET):
        return _settlement_page(request, last, last)
    note, saved = _note_form(request, None)
    if saved:
        return redirect(request.get_full_path())
    choosing = forms.CutOffForm(request.GET if "method" in request.GET else {"method": Settlement.Method.ROOM})
    context: dict[str, Any] = {"choosing": choosing, "confirming": confirming, "last": last, "note": note}
    if choosing.is_valid():
        with refusal_as_form_error(choosing):
            cut_off = choosing.cleaned_data["cut_off"] or room_time.now()
            proposal = services.propose(cut_off=cut_off, method=choosing.cleaned_data["method"])
            context |= {"proposal": proposal, "key": uuid4(), "unpaid": last and selectors.unpaid(last).count()}
            context |= _lists(request, proposal.positions, proposal.dues, lambda dues: _rows(dues, [], set(), None))
    return render(request, "cashier/settle_up.html", context)


@requires(*READERS)
def settlement(request: PlayerRequest, settlement_id: int) -> HttpResponse:
    shown = row_or_404(Settlement, settlement_id)
    return _settlement_page(request, shown, selectors.latest() or shown)


def own_settlement(request: PlayerRequest) -> HttpResponse:
    paying = form_for(request, forms.DuePaymentForm, "pay")
    note, saved = _note_form(request, request.user)
    if saved or _paid(request, paying, partial(payments.mark_received, player=request.user)):
        return redirect("own_settlement")
    last, room = selectors.latest(), Room.current()
    dues = list(selectors.own_dues(request.user.pk).select_related("payer", "payee"))

    def may_mark(due: Due) -> bool:
        return due.payee_id == request.user.pk and payments.payee_may_mark(due, room)

    changed = selectors.changed_since(last) if last and dues else set()
    context = {
        "settlement": last,
        "position": last and last.positions.filter(player=request.user).first(),
        "rows": _rows(dues, _payments_of(dues), changed, may_mark, paying),
        "tenders": Tender.choices,
        "paying": paying,
        "note": note,
    }
    return render(request, "cashier/own_settlement.html", context)


def _settlement_page(request: PlayerRequest, shown: Settlement, last: Settlement) -> HttpResponse:
    """Its forms post to the settlement's own address, so a stale page never acts on a later one."""
    user, room = request.user, Room.current()
    paying = form_for(request, forms.DuePaymentForm, "pay")
    note, saved = _note_form(request, None)

    def mark(*, due_id: int, **terms: Any) -> Receipt:
        return payments.mark_paid(due_id=get_object_or_404(shown.dues, pk=due_id).pk, actor=user, **terms)

    if saved or _paid(request, paying, mark) or _reminded(request, shown):
        return redirect(request.get_full_path())

    def may_mark(due: Due) -> bool:
        is_own = room.two_person and user.pk in (due.payer_id, due.payee_id)
        return shown == last and user.can(Can.SELL_AND_REDEEM) and payments.staff_may_mark(due, room) and not is_own

    def rows(dues: Sequence[Due]) -> list[Row]:
        changed = selectors.changed_since(shown) if shown == last else set()
        return _rows(dues, _payments_of(dues), changed, may_mark, paying)

    dues = sorted(selectors.dues_of(shown), key=lambda due: not due.left)
    context = {
        "settlement": shown,
        "last": last,
        "is_latest": shown == last,
        "post_to": f"{shown.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"),
        "earlier": Settlement.objects.filter(pk__lt=shown.pk).order_by("-pk")[:EARLIER],
        "unpaid": sum(bool(due.left) for due in dues),
        "left": sum(due.left for due in dues),
        "to_remind": len(selectors.debtors(shown) - {user.pk}),
        "reminded": services.was_reminded_lately(shown),
        "choosing": forms.CutOffForm(initial={"method": shown.method}),
        "needs_shift": user.can(Can.SELL_AND_REDEEM) and needs_shift(user.pk),
        "tenders": Tender.choices,
        "paying": paying,
        "note": note,
    }
    return render(request, "cashier/settle_up.html", context | _lists(request, list(shown.positions.all()), dues, rows))


def _lists(
    request: PlayerRequest, everyone: list[Position], dues: list[Due], rows: Callable[[Sequence[Due]], list[Row]]
) -> dict[str, Any]:
    """The totals, and one page of the payments or of the players."""
    search, by_player = SearchForm(request.GET), request.GET.get("show") == "players"
    context = {"totals": selectors.totals(everyone), "payments": len(dues), "form": search, "by_player": by_player}
    if q := search.terms().get("q"):
        found = set(Player.objects.filter(username__icontains=q).values_list("pk", flat=True))
        everyone = [each for each in everyone if each.player_id in found]
        dues = [due for due in dues if found & {due.payer_id, due.payee_id}]
    page = page_of(request, sorted(everyone, key=lambda each: (each.chips, each.player_id)) if by_player else dues)
    prefetch_related_objects(list(page), *(["player"] if by_player else ["payer", "payee"]))
    return context | {"page": page, "rows": [] if by_player else rows(list(page))}


def _rows(
    dues: Sequence[Due],
    made: Sequence[Payment],
    changed: set[int | None],
    may_mark: Callable[[Due], bool] | None,
    posted: forms.DuePaymentForm | None = None,
) -> list[Row]:
    notes, room, rows = selectors.notes_of(due.payee_id for due in dues), Room.current(), []
    for due in dues:
        form: dict[str, Any] | None = None
        if due.left and may_mark and may_mark(due):
            terms: Terms = payments.terms(due)
            form = {
                "key": uuid4(),
                "terms": terms,
                "money": formats.number(room.money(due.left)),
                "tender": Tender.TRANSFER,
            }
            if posted and posted.data.get("due_id") == str(due.pk):  # it was refused, and keeps what was typed
                form |= {name: posted.data.get(name, "") for name in ("money", "tender")}
        receipts = [each.receipt for each in made if each.due_id == due.pk]
        is_changed = bool(due.left and changed & {due.payer_id, due.payee_id})
        rows.append(Row(due, notes.get(due.payee_id, ""), receipts, is_changed, form))
    return rows


def _payments_of(dues: Sequence[Due]) -> list[Payment]:
    return list(Payment.objects.filter(due__in=dues).select_related("receipt__reversal").order_by("pk"))


def _paid(request: PlayerRequest, form: forms.DuePaymentForm, service: Callable[..., Receipt]) -> bool:
    if receipt := submitted(form, service):
        done = (
            f"{formats.money(abs(receipt.money), Room.current().currency)} is marked as paid, "
            f"on receipt {receipt.number}."
        )
        report(request, not receipt.is_repeat, done, f"{done} {COUNTED_ONCE}")
    return bool(receipt)


def _reminded(request: PlayerRequest, shown: Settlement) -> bool:
    if request.POST.get("action") != "remind":
        return False
    with refusal_as_message(request):
        players = services.remind(settlement_id=shown.pk, actor=request.user)
        done = f"Reminded {formats.number(players)} player{'s' * (players != 1)}."
        report(request, bool(players), done, "They have already been reminded in the last 12 hours.")
    return True


def _note_form(request: PlayerRequest, player: Player | None) -> tuple[forms.NoteForm, bool]:
    """The form, and whether it was posted and taken."""

    def save(text: str) -> Outcome:
        return Outcome(services.set_note(player=player, text=text, actor=request.user), "The payment note is saved.")

    with editing(request, PaymentNote):
        form = form_for(request, forms.NoteForm, "note", text=selectors.note_of(player.pk if player else None))
        if outcome := submitted(form, save):
            report(request, *outcome)
    return form, bool(outcome)
