"""Receipts, their reversal, and requests for a second person."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.cashier import approvals
from casino.core.db.prepared import Prepared
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message, row_or_404
from casino.ledger.models import JournalPosition
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from .. import selectors
from ..models import Approval, Receipt
from ..services import adjustments
from .form_handling import form_for, show, submitted
from .forms import ReasonForm, ReceiptFilter

READERS = (Can.SELL_AND_REDEEM, Can.APPROVE, Can.READ_BOOKS)


@requires(*READERS)
def receipts(request: PlayerRequest) -> HttpResponse:
    form = ReceiptFilter(request.GET)
    page = page_of(request, Prepared(selectors.find_receipts, **form.terms()))
    return render(request, "cashier/receipts.html", {"form": form, "page": page})


def receipt(request: PlayerRequest, number: int) -> HttpResponseBase:
    """A player sees the slip of their own. Staff also see why, and who approved it."""
    if not request.user.is_staff and (own := request.user.receipts.filter(number=number).first()):
        return render(request, "cashier/receipt.html", {"receipt": own})
    return _staff_receipt(request, number)


@requires(*READERS)
def _staff_receipt(request: PlayerRequest, number: int) -> HttpResponse:
    shown = get_object_or_404(Receipt, number=number)
    form = form_for(request, ReasonForm, "reverse")
    if outcome := submitted(form, adjustments.reverse, receipt=shown, actor=request.user):
        return show(request, outcome)
    context = {
        "receipt": shown,
        "form": form,
        "reversible": adjustments.is_reversible(shown) and not hasattr(shown, "reversal"),
        "restores_debt": shown.kind in selectors.LESSEN_DEBT,
        "waiting": selectors.pending_approvals().filter(reverses=shown).exists(),
        "position": request.user.can(Can.READ_BOOKS) and JournalPosition.objects.filter(entry=shown.entry_id).first(),
    }
    return render(request, "cashier/receipt.html", context)


@requires(*READERS)
def all_approvals(request: PlayerRequest) -> HttpResponse:
    decided = Approval.objects.exclude(status=Approval.Status.PENDING).select_related("player", "requester", "decider")
    pending = [(each, approvals.objection_to(each, request.user)) for each in selectors.pending_approvals()]
    context = {"pending": pending, "page": page_of(request, decided.order_by("-decided_at"))}
    return render(request, "cashier/approvals.html", context)


@requires(Can.APPROVE, Can.ADJUST)
@require_POST
def decide(request: PlayerRequest, approval_id: int) -> HttpResponse:
    approval = row_or_404(Approval, approval_id)
    with refusal_as_message(request):
        match request.POST.get("action"):
            case "approve":
                posted = approvals.approve(approval_id=approval.pk, actor=request.user)
                done = f"posted as receipt {posted.number}" if isinstance(posted, Receipt) else "recorded"
                report(
                    request,
                    not posted.is_repeat,
                    f"Approved, and {done}.",
                    f"It has already been approved, and {done}.",
                )
            case "decline":
                reason = request.POST.get("reason", "")
                declined = approvals.decline(approval_id=approval.pk, actor=request.user, reason=reason)
                report(request, declined, "Declined. Nothing has moved.", "It has already been declined.")
            case "withdraw":
                withdrawn = approvals.withdraw(approval_id=approval.pk, actor=request.user)
                report(request, withdrawn, "Withdrawn. Nothing has moved.", "It has already been withdrawn.")
    return redirect("approvals")
