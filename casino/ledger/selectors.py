from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.players.models import Player

from .models import Account, Line


def statement(player_id: int) -> QuerySet[Line]:
    """Every movement of the player's wallet, the latest first."""
    wallet = Account.objects.filter(player_id=player_id, kind=Account.Kind.WALLET).values("pk")[:1]
    return Line.objects.filter(account=Subquery(wallet)).select_related("entry").order_by("-pk")


def with_wallets(players: QuerySet[Player]) -> QuerySet[Player]:
    """Gives each player a `wallet`: its balance."""
    balance = Account.objects.filter(player=OuterRef("pk"), kind=Account.Kind.WALLET).values("balance")
    return players.annotate(wallet=Coalesce(Subquery(balance), 0))
