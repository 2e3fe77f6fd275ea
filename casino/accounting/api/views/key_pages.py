"""The manager's page of keys."""

from django import forms
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.accounting.api import keys
from casino.accounting.api.models import ApiKey, Scope
from casino.core.http.forms import OnceForm, WholeNumberField
from casino.core.http.outcomes import report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_message
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can


class KeyForm(OnceForm):
    name = forms.CharField(max_length=60, help_text="The program that will use it.")
    scopes = forms.MultipleChoiceField(
        label="It may",
        choices=Scope.choices,
        initial=[Scope.READ],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )
    days = WholeNumberField(
        label="Expires after", required=False, min_value=1, max_value=keys.MAX_DAYS, help_text="Never, if left empty."
    )
    per_minute = WholeNumberField(
        label="Requests a minute", initial=keys.PER_MINUTE, min_value=1, max_value=keys.MAX_PER_MINUTE
    )


@requires(Can.MANAGE_API_KEYS)
def api_keys(request: PlayerRequest) -> HttpResponse:
    form, secret = KeyForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        with refusal_as_message(request):
            _, secret = keys.create(request=form.cleaned_data.pop("key"), **form.cleaned_data, actor=request.user)
        if not secret:
            return redirect("api_keys")
        form = KeyForm()  # and no redirect, which would have to keep the secret somewhere
    listed = ApiKey.objects.select_related("owner").order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    return render(request, "integrations/keys.html", {"form": form, "secret": secret, "page": page_of(request, listed)})


@requires(Can.MANAGE_API_KEYS)
@require_POST
def revoke_key(request: PlayerRequest, key_id: int) -> HttpResponse:
    revoked = keys.revoke(key_id=key_id, actor=request.user)
    report(request, revoked, "Key revoked. It no longer works.", "That key has already been revoked.")
    return redirect("api_keys")
