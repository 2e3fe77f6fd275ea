from contextlib import suppress
from functools import cache
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.core.errors import Refused
from casino.core.http.edit_forms import EditForm, editing
from casino.core.http.form_handling import posted
from casino.core.http.forms import OnceForm
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_message
from casino.core.http.server import static_files
from casino.core.shown_terms import INCOMPLETE
from casino.players.access import PlayerRequest
from casino.players.models import Player

from . import devices, services, web_push
from .models import MUTABLE, Address, Push, Subscription


class TopicsForm(EditForm, forms.Form):
    topics = forms.MultipleChoiceField(
        label="Tell me when",
        choices=[(each.value, each.label) for each in MUTABLE],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class AddressForm(forms.Form):
    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)


def push(request: PlayerRequest) -> HttpResponse:
    player = request.user
    with editing(request, Player, player.pk):
        form = TopicsForm(posted(request), initial={"topics": services.topics_of(player)})
        if form.is_valid():
            changed = services.choose_topics(player=player, topics=form.cleaned_data["topics"])
            report(request, changed, "Your choices are saved.", "Those are your choices already.")
            return redirect("push")
    tried = Push.objects.filter(subscription=OuterRef("pk"), attempts__gt=0).order_by("-pk")
    own = Subscription.objects.current().filter(player=player).order_by("pk")
    context: dict[str, Any] = {
        "form": form,
        "once": OnceForm(),
        "subscriptions": own.annotate(last_error=Subquery(tried.values("last_error")[:1])),
        "this_device": devices.subscription_of(request).current().filter(player=player).first(),
        "server_key": web_push.public_key(),
    }
    return render(request, "push/push.html", context)


@require_POST
def subscribe(request: PlayerRequest) -> HttpResponse:
    form, response = AddressForm(request.POST), redirect("push")
    with refusal_as_message(request):
        if not form.is_valid():
            raise Refused(INCOMPLETE)
        added = services.subscribe(
            player=request.user,
            address=Address(**form.cleaned_data),
            device=devices.name(request),
            old_digest=devices.remembered(request),
        )
        devices.remember(response, added)
        report(request, not added.is_repeat, "Push is on for this device.", "Push is already on for this device.")
    return response


def state(request: PlayerRequest) -> HttpResponse:
    """What the service worker needs for `renew`, since it has no page to read."""
    on = devices.subscription_of(request).current().filter(player=request.user).exists()
    return JsonResponse({"on": on, "key": web_push.public_key(), "csrf": get_token(request)})


@require_POST
def renew(request: PlayerRequest) -> HttpResponse:
    """For the service worker, when its browser's address has changed."""
    form, renewed = AddressForm(request.POST), None
    with suppress(Refused):
        if form.is_valid():
            address = Address(**form.cleaned_data)
            renewed = services.renew(player=request.user, address=address, old_digest=devices.remembered(request))
    response = JsonResponse({"on": bool(renewed)})
    if renewed:
        devices.remember(response, renewed)
    return response


@require_POST
def unsubscribe(request: PlayerRequest, subscription_id: int) -> HttpResponse:
    ended = services.unsubscribe(player=request.user, subscription_id=subscription_id)
    report(request, ended, "Push is off for that device.", "Push is already off for that device.")
    return redirect("push")


@require_POST
def send_test(request: PlayerRequest, subscription_id: int) -> HttpResponse:
    once = OnceForm(request.POST)
    with refusal_as_message(request):
        if not once.is_valid():
            raise Refused(INCOMPLETE)
        key = once.cleaned_data["key"]
        sent = services.send_test(player=request.user, subscription_id=subscription_id, request=key)
        report(request, sent, "A test is on its way.", "That test has already been sent.")
    return redirect("push")


@require_POST
def note_screen(request: PlayerRequest) -> HttpResponse:
    services.note_screen(player=request.user, showing=request.POST.get("showing") == "true")
    return HttpResponse()


@login_not_required
def service_worker(request: HttpRequest) -> HttpResponse:
    """A worker's address must not change from one release to the next, as a static file's does."""
    return HttpResponse(_worker_script(), content_type="text/javascript; charset=utf-8")


@cache
def _worker_script() -> bytes:
    return static_files.sources()["push/service_worker.js"].path.read_bytes()
