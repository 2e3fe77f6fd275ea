from django.db.models import Exists, OuterRef

from casino.players.models import Player
from tables import seating
from tables.models import Sitting, Table


def stand_up_those_kept_out() -> None:
    """They leave as any player does, with their stack. The clock repeats this, for a seat taken at the last instant."""
    kept_out = Exists(Player.objects.kept_out().filter(pk=OuterRef("player")))
    sittings = Sitting.objects.current().exclude(status=Sitting.Status.LEAVING).filter(kept_out)
    sittings = sittings.exclude(table__kind=Table.Kind.TOURNAMENT, status=Sitting.Status.SITTING_OUT)  # already absent
    for table_id, player_id in sittings.values_list("table", "player"):
        seating.leave(table_id=table_id, player_id=player_id)
