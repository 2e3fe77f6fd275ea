from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.core.http.form_handling import posted
from casino.core.http.forms import OnceForm
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error
from casino.notifications.models import Event
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from . import services
from .models import Delivery, Webhook

ACTIONS = {
    "test": (services.send_test, "A test is on its way."),
    "off": (services.switch_off, "Switched off."),
    "on": (services.switch_on, "Switched on. What was waiting is on its way."),
    "secret": (services.change_secret, "The secret is changed. Give the new one to the receiver."),
    "failed": (services.redeliver_failed, "They are on their way again."),
    "remove": (services.remove, "Webhook removed."),
}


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
            messages.success(request, "Webhook added. Give its secret to the receiver, then send a test.")
            return redirect(added)
    failing = Count("deliveries", filter=Q(deliveries__last_error__gt=""))
    listed = Webhook.objects.annotate(failing=failing).order_by("pk")
    return render(request, "integrations/webhooks.html", {"form": form, "webhooks": listed})


@requires(Can.MANAGE_API_KEYS)
def webhook(request: PlayerRequest, webhook_id: int) -> HttpResponse:
    shown = get_object_or_404(Webhook, pk=webhook_id)
    page = page_of(request, shown.deliveries.prefetch_related("log").order_by("-pk"))
    context = {
        "webhook": shown,
        "page": page,
        "failing": shown.deliveries.exclude(last_error="").count(),
        "expecting": not shown.why_off and any(each.next_attempt_at and not each.last_error for each in page),
    }
    return render(request, f"integrations/{'deliveries' if request.htmx else 'webhook'}.html", context)


@requires(Can.MANAGE_API_KEYS)
@require_POST
def webhook_action(request: PlayerRequest, webhook_id: int, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    service, words = ACTIONS[action]
    service(webhook=get_object_or_404(Webhook, pk=webhook_id), actor=request.user)
    messages.success(request, words)
    return redirect("webhooks") if action == "remove" else redirect("webhook", webhook_id)


@requires(Can.MANAGE_API_KEYS)
@require_POST
def redeliver(request: PlayerRequest, delivery_id: int) -> HttpResponse:
    its = get_object_or_404(Delivery, pk=delivery_id).webhook
    services.redeliver(webhook=its, deliveries=its.deliveries.filter(pk=delivery_id), actor=request.user)
    messages.success(request, "It is on its way again.")
    return redirect(its)
