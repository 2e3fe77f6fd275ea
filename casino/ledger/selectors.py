from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from casino.players.models import Player

from .models import Account, HeldChips, Line


def statement(player_id: int, kind: str = Account.Kind.WALLET) -> QuerySet[Line]:
    """Every movement of the player's wallet, or of their marker, the latest first."""
    account = Account.objects.filter(player_id=player_id, kind=kind).values("pk")[:1]
    return Line.objects.filter(account=Subquery(account)).select_related("entry").order_by("-pk")


def with_wallets(players: QuerySet[Player]) -> QuerySet[Player]:
    """Gives each player a `wallet`, its balance, and `held`, the chips that no entry may take from it."""
    balance = Account.objects.filter(player=OuterRef("pk"), kind=Account.Kind.WALLET).values("balance")
    holds = HeldChips.objects.filter(account__player=OuterRef("pk")).values("account")
    held = holds.annotate(total=Sum("chips")).values("total")
    return players.annotate(wallet=Coalesce(Subquery(balance), 0), held=Coalesce(Subquery(held), 0))


def with_debts(players: QuerySet[Player]) -> QuerySet[Player]:
    """Gives each player an `owed`: the chips on their markers."""
    balance = Account.objects.filter(player=OuterRef("pk"), kind=Account.Kind.MARKER).values("balance")
    return players.annotate(owed=-Coalesce(Subquery(balance), 0))
