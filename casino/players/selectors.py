from django.db.models import QuerySet
from django.db.models.functions import Upper

from .models import Invitation, Player


def people(*, q: str = "") -> QuerySet[Player]:
    """Everyone but the bots, by name."""
    return Player.objects.filter(is_bot=False, username__icontains=q).order_by(Upper("username"))


def usable_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.usable().select_related("created_by").order_by("-pk")
