from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import transfer
from casino.players.models import Player


def sell_chips(*, player: Player, amount: int, key: str, cashier: Player | None) -> bool:
    """Credits the player's wallet. Returns False if this key has sold them before."""
    return transfer(
        key=f"sale:{key}",
        kind=Entry.Kind.SALE,
        source=accounts.cage(),
        target=accounts.wallet(player.pk),
        amount=amount,
        actor_id=cashier.pk if cashier else None,
    )
