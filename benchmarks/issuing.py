"""A host issues chips to a large club with one form, while tables play."""

import argparse
import json
import sys
import time
from functools import partial
from uuid import uuid4

import uvloop

from harness.clients import Json

from .room import Room, throwaway_room
from .settling import measure
from .timing import client


def issue(room: Room, cookie: str, form: dict[str, str]) -> Json:
    from django.urls import reverse

    with client(room, {"Cookie": cookie}) as web:
        token = web.get(page := reverse("new_batch")).cookies["csrftoken"]
        headers = {"Cookie": f"{cookie}; csrftoken={token}", "X-CSRFToken": token}
        began = time.monotonic()
        web.get(page, headers=headers).raise_for_status()
        opened = time.monotonic()
        web.post(page, data=form, headers=headers, timeout=120)
        return {"page_s": round(opened - began, 2), "issuing_s": round(time.monotonic() - opened, 2)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.issuing", description=__doc__)
    parser.add_argument("--members", type=int, default=1000)
    parser.add_argument("--tables", type=int, default=5)
    parser.add_argument("--tender", choices=["cash", "credit"], default="credit")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with throwaway_room() as room:
        from casino.cashier.models import Receipt
        from casino.cashier.services import sales
        from casino.ops.audit.room import audit
        from casino.players.models import Player
        from casino.room.models import Room as Settings

        from .seeding import full_table, signed_in_as_staff

        terms = sales.terms(Settings.change(kind=Settings.Kind.CLUB, two_person=False))
        members = Player.objects.bulk_create(Player(username=f"member{number}") for number in range(options.members))
        cookie = signed_in_as_staff(host := Player.objects.create_user("host"), "manager")
        form = {"key": uuid4().hex, "amount": "400", "tender": options.tender, "past_limit": "on"}
        form |= {"shown": json.dumps(terms), "player_ids": " ".join(str(each.pk) for each in members)}
        seated = [full_table(number, sitting_out=True, pause_seconds=1) for number in range(1, options.tables + 1)]
        room.open()
        figures = uvloop.run(measure(room, seated, partial(issue, room, cookie, form)))
        figures |= {"receipts": Receipt.objects.filter(cashier=host).count(), "audit_problems": len(audit().problems)}
    print(json.dumps(figures) if options.json else "\n".join(f"{name:20} {value}" for name, value in figures.items()))
    return int(figures["audit_problems"] > 0 or figures["receipts"] != options.members)


if __name__ == "__main__":
    sys.exit(main())
