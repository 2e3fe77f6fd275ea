from allauth.mfa.models import Authenticator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Upper

from casino.ledger.selectors import with_wallets
from casino.players.access import SECOND_FACTORS
from casino.players.models import Player
from casino.players.selectors import people


def players(*, q: str = "", status: str = "", with_waiting: bool = True) -> QuerySet[Player]:
    """Lists players, those awaiting approval first. Closed accounts are included only on request."""
    found = Player.objects.filter(username__icontains=q) if status == Player.Status.CLOSED else people(q=q)
    if status:
        found = found.filter(status=status)
    if not with_waiting:
        found = found.exclude(status=Player.Status.PENDING)
    return with_wallets(found.alias(settled=~Q(status=Player.Status.PENDING)).order_by("settled", Upper("username")))


def staff() -> QuerySet[Player]:
    """Each has `two_factor`."""
    authenticators = Authenticator.objects.filter(user=OuterRef("pk"), type__in=SECOND_FACTORS)
    return people().exclude(role="").annotate(two_factor=Exists(authenticators))
