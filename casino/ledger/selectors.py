from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.players.models import Player

from .models import Account, Entry, Line


def statement(player_id: int) -> QuerySet[Line]:
    """Every movement of the player's wallet, the latest first."""
    wallet = Account.objects.filter(player_id=player_id, kind=Account.Kind.WALLET).values("pk")[:1]
    return Line.objects.filter(account=Subquery(wallet)).select_related("entry").order_by("-pk")


def with_wallets(players: QuerySet[Player]) -> QuerySet[Player]:
    """Gives each player a `wallet`: its balance."""
    balance = Account.objects.filter(player=OuterRef("pk"), kind=Account.Kind.WALLET).values("balance")
    return players.annotate(wallet=Coalesce(Subquery(balance), 0))


def recent_sales(limit: int = 10) -> QuerySet[Line]:
    """The buyer's line of each. They are found through the cage, whose lines are few beside the hands'."""
    cage = Account.objects.filter(code="cage").values("pk")
    sold = Line.objects.filter(account=Subquery(cage), entry__kind=Entry.Kind.SALE).order_by("-pk")
    bought = Line.objects.filter(entry__in=sold.values("entry")[:limit], amount__gt=0)
    return bought.select_related("entry__actor", "account__player").order_by("-pk")
