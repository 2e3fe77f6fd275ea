"""What scripted players have in common: a signed-in socket, a view, and a way of playing."""

import random
import secrets
from base64 import b64decode, b64encode
from typing import Any, NamedTuple

from websockets.asyncio.client import connect
from websockets.typing import Origin

from gameplay import fairness

Json = dict[str, Any]

SOCKET: Json = {"compression": None, "proxy": None, "ping_interval": None, "open_timeout": 120}


class Ticket(NamedTuple):
    table_id: int
    seat: int
    cookie: str


class Seeder:
    """Pledges and reveals seeds as the table page does."""

    def __init__(self) -> None:
        self.hand = 0  # the last that it pledged for
        self.seed = b""

    def due(self, view: Json) -> Json:
        """The `seeds` field of a command, the first time that it is asked after a deck opens."""
        hand = max(map(int, view.get("decks", ())), default=0)
        if hand <= self.hand:
            return {}
        seeds: Json = {"seed": b64encode(self.seed).decode()} if self.seed and hand == self.hand + 1 else {}
        self.hand, self.seed = hand, secrets.token_bytes(fairness.SEED_BYTES)
        pledge = fairness.pledge(b64decode(view["decks"][str(hand)]["commitment"]), view["you"]["seat"], self.seed)
        return {"seeds": seeds | {"hand": hand, "pledge": b64encode(pledge).decode()}}


def open_socket(port: int, ticket: Ticket, **options: Any) -> connect:
    return connect(
        f"ws://127.0.0.1:{port}/ws/v1/tables/{ticket.table_id}/",
        origin=Origin(f"http://127.0.0.1:{port}"),
        additional_headers={"Cookie": ticket.cookie},
        **SOCKET | options,
    )


def apply_patch(view: Json, patch: Json) -> None:
    for key, value in patch.items():
        if value is None:
            del view[key]
        elif type(value) is dict and key in view:
            apply_patch(view[key], value)
        else:
            view[key] = value


def choose(view: Json, rng: random.Random) -> Json:
    """A command for the open decision, without its id: a fold one time in three when it costs, a raise one in six."""
    options = view["you"]["options"]
    command = {"hand": view["hand"]["number"], "turn": view["hand"]["turn"]}
    if "declare" in options:
        return command | {"type": "declare", "choice": rng.choice(options["declare"])}
    if "keepers" in options:
        return command | {"type": "draw", "cards": rng.sample(view["you"]["cards"], rng.randint(0, 3))}
    luck = rng.random()
    if luck < 1 / 6 and "min_raise" in options:
        return command | {"type": "raise", "to": options["min_raise"]}
    return command | {"type": "fold" if luck > 2 / 3 and options["call"] else "call"}
