"""Unseats players who may no longer play."""

from django.db import transaction

from casino.membership import administration
from casino.players.models import Player
from gameplay.runtime.voiding import void_if_deciding
from tables.models import Sitting, Table
from tables.seats import seating
from tables.services import lock
from tables.waitlist import services as waitlist
from tables.waitlist.models import WaitlistSpot


@transaction.atomic
def change_status(*, player_id: int, status: str, why: str, actor: Player, shown: str = "") -> bool:
    """Also unseats a player who is no longer active. A cash hand that they could still act in is voided."""
    own = Sitting.objects.current().filter(player=player_id, table__kind=Table.Kind.CASH)
    staying = own.exclude(status=Sitting.Status.LEAVING).order_by("table").values_list("table", flat=True)
    tables = [lock(table_id) for table_id in staying] if status != Player.Status.ACTIVE else []
    changed = administration.set_status(player_id=player_id, status=status, why=why, actor=actor, shown=shown)
    for table in tables:
        void_if_deciding(table=table, player_id=player_id, actor=actor, why=f"A player in it was {status}.")
        seating.leave(table_id=table.pk, player_id=player_id)
    return changed


def unseat_restricted_players() -> None:
    """They leave as any player does, with their stack. The clock repeats this, for a seat taken at the last instant."""
    restricted = Player.objects.is_restricted()
    sittings = Sitting.objects.current().exclude(status=Sitting.Status.LEAVING).filter(restricted)
    sittings = sittings.exclude(table__kind=Table.Kind.TOURNAMENT, status=Sitting.Status.SITTING_OUT)  # already absent
    for table_id, player_id in sittings.values_list("table", "player"):
        seating.leave(table_id=table_id, player_id=player_id)
    for table_id, player_id in WaitlistSpot.objects.filter(restricted).values_list("table", "player"):
        waitlist.leave(table_id=table_id, player_id=player_id)
