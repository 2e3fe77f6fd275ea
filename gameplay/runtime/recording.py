"""Records a finished hand, in the dealer's transaction."""

from datetime import UTC, datetime

from django.db import connection

from casino.core.db import sql
from gameplay import fairness, phh
from gameplay.dealer.state import TableState
from gameplay.engine import Hand, Result
from gameplay.models import HandPlayer


def record_hand(state: TableState, result: Result, now: float) -> None:
    hand, seats = state.hand, state.seats
    assert hand is not None
    ended_at = connection.ops.adapt_datetimefield_value(datetime.fromtimestamp(now, UTC))
    names = {number: str(seats[number].player_id) for number in hand.players}
    record = phh.write(hand, result, names=names, table=str(state.table_id), number=state.hand_number)
    deck = fairness.encode(state.decks.dealt) if state.decks.dealt else b""
    row = (state.table_id, state.hand_number, ended_at, hand.stakes.game, hand.pot, result.rake, record, deck)
    [(hand_id,)] = sql.select(
        "INSERT INTO gameplay_playedhand (table_id, number, ended_at, game, pot, rake, record, deck) "
        f"VALUES {sql.placeholders(row)} RETURNING id",
        row,
    )
    where = (hand_id, state.table_id, ended_at, state.setup.kind, hand.stakes.game)
    rows = []
    for number, player in hand.players.items():
        outcome, net = outcome_of(hand, result, number).value, result.won[number] - player.total
        rows.append((*where, seats[number].player_id, "".join(player.cards), outcome, net))
    sql.insert("gameplay_handplayer (hand_id, table_id, ended_at, kind, game, player_id, cards, outcome, net)", rows)


def outcome_of(hand: Hand, result: Result, seat: int) -> HandPlayer.Outcome:
    """A player's outcome. Winning high in one pot and low in another counts as both."""
    if hand.players[seat].folded:
        return HandPlayer.Outcome.FOLDED
    halves = {award.half for pot in result.pots for award in pot.awards if award.seat == seat}
    contested = halves - {"uncontested"}
    return HandPlayer.Outcome("both" if len(contested) > 1 else min(contested or halves, default="lost"))
