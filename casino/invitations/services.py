from typing import Any

from django.db import transaction

from casino.membership import services as membership
from casino.players.models import Invitation
from tables.schedule.models import ScheduledGame
from tables.schedule.selectors import Listing

from .models import Destination


@transaction.atomic
def invite(*, leads_to: Listing | None = None, **terms: Any) -> Invitation:
    invitation = membership.invite(**terms)
    if leads_to and not invitation.is_repeat:
        field = "game" if isinstance(leads_to, ScheduledGame) else "tournament"
        Destination.objects.create(invitation=invitation, **{field: leads_to})
    return invitation
