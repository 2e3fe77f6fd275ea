"""Staff register or unregister a player, who pays as if they had done it themselves."""

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.core import formats
from casino.core.errors import Refused
from casino.core.shown_terms import Terms
from casino.notifications.outbox import notify
from casino.notifications.push.models import Topic
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.readers import in_room_formats
from tables import guests
from tables.tournaments.directing import notices
from tables.tournaments.models import Tournament, TournamentEntry
from tables.tournaments.models.locks import locked

from . import entering


def register(
    *, actor: Actor, tournament_id: int, player: Player, key: str, shown: Terms | None = None, why: str = ""
) -> bool:
    """Only before the start, so that the player can still withdraw."""
    require(actor, Can.RUN_TOURNAMENTS)
    with locked(tournament_id) as tournament:
        if _waiting(tournament, player):
            return False
        if tournament.status != Tournament.Status.REGISTERING:
            raise Refused("It has started or is over, so only players themselves can enter it.")
        if tournament.guest_list_id:
            guests.add(tournament.guest_list_id, [player.pk])
        try:
            entry = entering.register(
                tournament_id=tournament_id, player_id=player.pk, key=key, shown=shown, actor=actor
            )
        except Refused as refusal:
            raise Refused(f"{player} is not registered. They would be told: “{refusal}”") from None
        if entry.is_repeat:
            raise Refused(f"{player} has withdrawn since this page registered them. Reload it to do that again.")
        with in_room_formats():
            cost = tournament.entry_cost
            paid = f", and {formats.number(cost)} chips have left your wallet" if cost else ""
        _tell(
            tournament,
            player,
            f"The floor has registered you for {{}}{paid}. You can unregister until it starts.",
            entry,
        )
        log.record(
            actor=actor, action=Action.TOURNAMENT_ENTRANT_REGISTERED, target=tournament, player_id=player.pk, why=why
        )
    return True


def unregister(*, actor: Actor, tournament_id: int, player: Player, why: str = "") -> bool:
    """Unlike a removal, it lets the player register again."""
    require(actor, Can.RUN_TOURNAMENTS)
    with locked(tournament_id) as tournament:
        entry = _waiting(tournament, player)
        if not (entering.unregister(tournament_id=tournament_id, player_id=player.pk) and entry):
            return False
        _tell(
            tournament,
            player,
            "The floor has unregistered you from {}. What you paid comes back to your wallet.",
            entry,
            "out",
        )
        log.record(
            actor=actor, action=Action.TOURNAMENT_ENTRANT_UNREGISTERED, target=tournament, player_id=player.pk, why=why
        )
    return True


def _waiting(tournament: Tournament, player: Player) -> TournamentEntry | None:
    return tournament.entries.filter(player=player, status=TournamentEntry.Status.WAITING).first()


@in_room_formats()
def _tell(tournament: Tournament, player: Player, text: str, entry: TournamentEntry, event: str = "in") -> None:
    news = text.format(notices.title(tournament, player.zone))
    notify(player.pk, news, tournament.get_absolute_url(), key=f"floor:{event}:{entry.pk}", push=Topic.GAME)
