"""The list that a new room's manager finds in the lobby. Each step ticks itself off."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from casino.cashier.selectors import stored_limit
from casino.core.http.outcomes import report
from casino.invitations.forms import InvitationForm
from casino.ledger.models import Entry
from casino.ops.auto_backup.nightly import last_download
from casino.players.access import PlayerRequest, requires
from casino.players.models import Invitation, Player
from casino.players.roles import Can
from casino.room.models import Room
from tables.models import Table
from tables.schedule.models import Series


def first_steps(manager: Player) -> dict[str, Any] | None:
    """What has been done so far, or None once it is everything."""
    room = Room.current()
    if room.hides_first_steps or settings.DEMO:
        return None
    has_entries = Entry.objects.exists()
    done = {
        "game": Series.objects.exists() or Table.objects.exclude(kind=Table.Kind.PRACTICE).exists(),
        "link": Invitation.objects.exists() or Player.objects.people().exclude(pk=manager.pk).exists(),
        "chips": has_entries or bool(stored_limit(None)),
    }
    if settings.BACKUPS_KEPT:
        done["backups"] = bool(last_download())
    if all(done.values()):
        return None
    link_form = InvitationForm() if room.is_club and not done["link"] else None  # a club's link takes one tap
    return {"done": done, "link_form": link_form, "value_can_change": not has_entries}


@requires(Can.MANAGE_SETTINGS)
@require_POST
def hide(request: PlayerRequest) -> HttpResponse:
    was_shown = not Room.current().hides_first_steps
    Room.change(hides_first_steps=True)
    report(request, was_shown, "The first steps are hidden.", "The first steps were already hidden.")
    return redirect("lobby")
