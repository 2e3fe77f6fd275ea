from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.core.errors import Refused
from casino.core.http.edit_forms import EditForm, editing
from casino.core.http.form_handling import posted
from casino.core.http.forms import OnceForm
from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message
from casino.core.shown_terms import INCOMPLETE
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from . import addresses, services
from .models import GroupChat, News

RECENT = 10
UNREMEMBERED = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


class ChoicesForm(forms.Form):
    name = forms.CharField(max_length=40, required=False, help_text="Optional. It tells your chats apart.")
    news = forms.MultipleChoiceField(
        label="Post when",
        choices=News.choices,
        initial=[News.PUBLISHED, News.SOON, News.CALL],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class ChangeForm(EditForm, ChoicesForm):
    pass


class AddForm(OnceForm, ChoicesForm):
    app = forms.ChoiceField(choices=GroupChat.App.choices, initial=GroupChat.App.DISCORD, widget=forms.RadioSelect)
    url = forms.CharField(label="Webhook address", max_length=500, required=False, widget=forms.TextInput(UNREMEMBERED))
    token = forms.CharField(label="Bot token", max_length=100, required=False, widget=forms.TextInput(UNREMEMBERED))
    chat_id = forms.CharField(
        label="Chat",
        max_length=40,
        required=False,
        widget=forms.TextInput(UNREMEMBERED),
        help_text="A public chat's @name, or a private one's number, which ends its address at web.telegram.org/a.",
    )


@requires(Can.MANAGE_SETTINGS)
def group_chats(request: PlayerRequest) -> HttpResponse:
    form = AddForm(posted(request))
    if form.is_valid():
        data = form.cleaned_data
        with refusal_as_form_error(form):
            address = addresses.address_of(data["app"], url=data["url"], token=data["token"], chat_id=data["chat_id"])
            choices = {name: data[name] for name in ("app", "name", "news")}
            added = services.add(**choices, address=address, request=data["key"], actor=request.user)
            done = "The group chat is added. Send a test to see that it works."
            report(request, not added.is_repeat, done, "The room already has this group chat.")
            return redirect(added)
    return render(request, "chat_apps/group_chats.html", {"form": form, "chats": GroupChat.objects.order_by("pk")})


@requires(Can.MANAGE_SETTINGS)
def group_chat(request: PlayerRequest, chat_id: int) -> HttpResponse:
    with editing(request, GroupChat, chat_id):
        if not (chat := GroupChat.objects.filter(pk=chat_id).first()):
            messages.error(request, services.REMOVED)
            return redirect("group_chats")
        form = ChangeForm(posted(request), initial={"name": chat.name, "news": chat.news})
        if form.is_valid():
            report(request, services.change(chat_id=chat_id, **form.cleaned_data, actor=request.user), "Saved.")
            return redirect(chat)
    context = {"chat": chat, "form": form, "once": OnceForm(), "posts": chat.posts.order_by("-pk")[:RECENT]}
    return render(request, "chat_apps/group_chat.html", context)


@requires(Can.MANAGE_SETTINGS)
@require_POST
def send_test(request: PlayerRequest, chat_id: int) -> HttpResponse:
    once = OnceForm(request.POST)
    with refusal_as_message(request):
        if not once.is_valid():
            raise Refused(INCOMPLETE)
        test = services.send_test(chat_id=chat_id, request=once.cleaned_data["key"], actor=request.user)
        if test and test.last_error:
            messages.warning(request, f"The test did not get through. {test.last_error}")
        else:
            done = (
                "The test is posted. Look for it in the chat."
                if test and test.delivered_at
                else "A test is on its way."
            )
            report(request, bool(test), done, "That test has already been sent.")
    return redirect(GroupChat.objects.filter(pk=chat_id).first() or "group_chats")


@requires(Can.MANAGE_SETTINGS)
@require_POST
def remove(request: PlayerRequest, chat_id: int) -> HttpResponse:
    removed = services.remove(chat_id=chat_id, actor=request.user)
    report(request, removed, "The group chat is removed.", "That group chat has already been removed.")
    return redirect("group_chats")
