from typing import Any

from django import forms
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.clock import room_time
from casino.core.errors import Refused
from casino.core.http.form_handling import posted
from casino.core.http.forms import OnceForm
from casino.core.http.outcomes import Outcome, report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message, row_or_404
from casino.live.feeds import Feed
from casino.notifications.models import Event
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from . import services
from .models import Webhook


class WebhookForm(OnceForm):
    url = forms.CharField(
        label="Address", max_length=500, widget=forms.URLInput({"placeholder": "https://books.example.org/hook"})
    )
    kinds = forms.MultipleChoiceField(
        label="Tell it of",
        choices=Event.Kind.choices,
        initial=Event.Kind.values,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )


@requires(Can.MANAGE_API_KEYS)
def webhooks(request: PlayerRequest) -> HttpResponse:
    form = WebhookForm(posted(request))
    if form.is_valid():
        data = form.cleaned_data
        with refusal_as_form_error(form, field="url"):
            added = services.add(url=data["url"], kinds=data["kinds"], request=data["key"], actor=request.user)
            done = "Webhook added. Give its secret to the receiver, then send a test."
            report(request, not added.is_repeat, done, "This webhook has already been added.")
            return redirect(added)
    failing = Count("deliveries", filter=Q(deliveries__last_error__gt=""))
    listed = Webhook.objects.annotate(failing=failing).order_by("pk")
    return render(request, "integrations/webhooks.html", {"form": form, "webhooks": listed})


def _deliveries(request: HttpRequest, webhook_id: int) -> dict[str, Any]:
    shown = row_or_404(Webhook, webhook_id)
    page = page_of(request, shown.deliveries.prefetch_related("log").order_by("-pk"))
    return {"webhook": shown, "page": page, "now": room_time.now()}


DELIVERIES = Feed(
    "deliveries",
    "integrations/deliveries.html",
    _deliveries,
    needs=(Can.MANAGE_API_KEYS,),
    filters=("page",),
    seconds=2,
)


@requires(Can.MANAGE_API_KEYS)
def webhook(request: PlayerRequest, webhook_id: int) -> HttpResponse:
    shown = row_or_404(Webhook, webhook_id)
    context = {
        "webhook": shown,
        "once": OnceForm(),
        "failing": shown.deliveries.exclude(last_error="").count(),
        "feed": DELIVERIES.embed(request, webhook_id),
    }
    return render(request, "integrations/webhook.html", context)


@requires(Can.MANAGE_API_KEYS)
@require_POST
def webhook_action(request: PlayerRequest, webhook_id: int, action: str) -> HttpResponse:
    with refusal_as_message(request):
        if not (found := Webhook.objects.filter(pk=webhook_id).first()):
            raise Refused("That webhook has been removed.")
        report(request, *_perform(request, found, action))
    return redirect(found if found and action != "remove" else "webhooks")


def _perform(request: PlayerRequest, webhook: Webhook, action: str) -> Outcome:
    order: dict[str, Any] = {"webhook": webhook, "actor": request.user}
    match action:
        case "test":
            once = OnceForm(request.POST)
            sent = services.send_test(**order, request=once.cleaned_data["key"] if once.is_valid() else None)
            return Outcome(sent, "A test is on its way.", "That test has already been sent.")
        case "off":
            return Outcome(services.switch_off(**order), "Switched off.", "It is already off.")
        case "on":
            return Outcome(
                services.switch_on(**order), "Switched on. Anything waiting is on its way.", "It is already on."
            )
        case "secret":
            changed = services.change_secret(**order, replaces=request.POST.get("replaces", ""))
            done = "The secret is changed. Give the new one to the receiver."
            return Outcome(changed, done, "The secret has already been changed. The new one is on this page.")
        case "failed":
            return Outcome(
                services.redeliver_failed(**order),
                "They are on their way again.",
                "No failed delivery is left to send.",
            )
        case "remove":
            return Outcome(services.remove(**order), "Webhook removed.", "That webhook has already been removed.")
    raise Http404


@requires(Can.MANAGE_API_KEYS)
@require_POST
def redeliver(request: PlayerRequest, delivery_id: int) -> HttpResponse:
    with refusal_as_message(request):
        if not (its := Webhook.objects.filter(deliveries=delivery_id).first()):
            raise Refused("That delivery is no longer kept, so nothing was sent.")
        sent = services.redeliver(webhook=its, deliveries=its.deliveries.filter(pk=delivery_id), actor=request.user)
        report(request, sent, "It is on its way again.", "It is already waiting to be sent.")
    return redirect(its or "webhooks")
