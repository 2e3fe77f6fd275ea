"""The socket's `coach` command. It is answered on the server's loop, in about the time of any other."""

from typing import Any

from casino.core.errors import Refused
from gameplay import coach
from gameplay.dealer.state import TableState
from gameplay.dealer.visibility import view_for
from gameplay.engine import VARIANTS, Cards
from tables.models import Table


def handle_coach(state: TableState, player_id: int, discards: Cards) -> dict[str, Any]:
    """Returns what the `ok` adds. It works from the player's own view."""
    if state.setup.kind != Table.Kind.PRACTICE:
        raise Refused("The coach works only at practice tables.")
    view = view_for(state, player_id)
    you = view.get("you", {})
    seat = view["seats"].get(you.get("seat"), {})
    if not state.live_hand or "cards" not in you or seat["hand"] == "folded" or "drew" in seat:
        raise Refused("You have no draw to make.", code="stale")
    draws, low, highs = coach.chances(you["cards"], discards)
    return {
        "draws": draws,
        "low": low,
        "highs": {category.name.lower(): ways for category, ways in highs.items()},
        "advice": coach.advise(you["cards"], VARIANTS[view["hand"]["game"]])._asdict(),
    }
