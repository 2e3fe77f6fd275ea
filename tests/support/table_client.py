"""A table client that keeps its view as the protocol says to, and every byte that it was sent."""

import json
import ssl
import time
from itertools import count

from websockets.sync.client import connect

from tests.support.live_room import cookie_for

serial = count(1)


def merged(view, patch):
    """RFC 7396."""
    if not isinstance(patch, dict):
        return patch
    view = dict(view) if isinstance(view, dict) else {}
    for key, value in patch.items():
        if value is None:
            view.pop(key, None)
        else:
            view[key] = merged(view.get(key), value)
    return view


def tls():
    """The client reads and writes on two threads, which can race over the tickets that TLS 1.3 sends late."""
    context = ssl.create_default_context()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return context


def open_socket(url, table_id, cookie=None, origin=None):
    return connect_to(url, f"/ws/v1/tables/{table_id}/", cookie, origin)


def connect_to(url, path, cookie=None, origin=None):
    return connect(
        url.replace("http", "ws", 1) + path,
        origin=url if origin is None else origin or None,
        additional_headers={"Cookie": "=".join(cookie)} if cookie else {},
        ssl=tls() if url.startswith("https") else None,
        proxy=None,
        max_queue=None,
        close_timeout=0.2,
        legacy=True,
    )


class Client:
    def __init__(self, url, table, player, cookie=None):
        self.player = player
        self.socket = open_socket(url, table.pk, cookie or cookie_for(player))
        self.heard = []
        self.n = self.view = None
        self.hear()

    def hear(self):
        text = self.socket.recv(timeout=20)
        self.heard.append(text)
        message = json.loads(text)
        if message["type"] == "snapshot":
            self.n, self.view = message["n"], message["view"]
        elif message["type"] == "update":
            assert message["prev"] == self.n
            self.n, self.view = message["n"], merged(self.view, message["patch"])
        return message

    def until(self, condition):
        for _ in range(2000):
            if condition(self.view):
                return self.view
            self.hear()
        raise AssertionError("It never happened.")

    def catch_up(self, n):
        self.until(lambda view: self.n >= n)

    def reply(self):
        while (message := self.hear())["type"] not in ("ok", "error"):
            pass
        return message

    def send(self, type, **fields):
        """A quick machine outruns the rate limit, and then waits as any client must."""
        command = json.dumps({"type": type, "id": f"c{next(serial)}"} | fields)
        for _ in range(5):
            self.socket.send(command)
            if (reply := self.reply()).get("code") != "too_fast":
                break
            time.sleep(0.5)
        return reply

    def answer(self, type, **fields):
        return self.send(type, **{"hand": self.view["hand"]["number"], "turn": self.view["hand"]["turn"]} | fields)

    @property
    def options(self):
        return self.view.get("you", {}).get("options")


def passive(view):
    """Calls, stands pat and declares high."""
    options = view["you"]["options"]
    if "call" in options:
        return {"type": "call"}
    return {"type": "draw", "cards": []} if "keepers" in options else {"type": "declare", "choice": "high"}


def random_command(view, rng):
    you = view["you"]
    options = you["options"]
    if "declare" in options:
        return {"type": "declare", "choice": rng.choice(options["declare"])}
    if "keepers" in options:
        if options["keepers"] and rng.random() < 0.5:
            return {"type": "draw", "cards": [card for card in you["cards"] if card != options["keepers"][0]]}
        return {"type": "draw", "cards": rng.sample(you["cards"], rng.choice([0, 1, 2, 3, 3, 3]))}
    luck = rng.random()
    if "min_raise" in options and luck < 0.12:
        return {"type": "raise", "to": options["max_raise" if luck < 0.005 else "min_raise"]}
    return {"type": "fold" if luck > 0.92 else "call"}


def play_hand(clients, choose=passive):
    """Plays the hand in progress, or the next one, to its end. Returns the first client's view of that."""
    lead = clients[0]
    lead.until(lambda view: view.get("hand", {}).get("to_act"))
    while to_act := lead.view["hand"]["to_act"]:
        actor = next(client for client in clients if client.view.get("you", {}).get("seat") == to_act[0])
        actor.catch_up(lead.n)
        reply = actor.answer(**choose(actor.view))
        assert reply["type"] == "ok", reply
        seen = len(lead.view["hand"]["log"]) if actor is not lead else -1
        lead.until(lambda view, seen=seen: len(view["hand"]["log"]) > seen)
    return lead.view
