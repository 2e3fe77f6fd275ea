"""What every version must be able to do with a room that an earlier one stored."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from tests.stored_rooms.kept import assert_everything_is_kept
from tests.stored_rooms.old_reports import assert_reports_are_as_they_were
from tests.stored_rooms.write import FOLDER
from tests.support.installation import get, signed_in
from tests.support.live_room import wait_for
from tests.support.table_client import passive, play_hand

STORED_ROOMS = {facts.parent.name: facts.parent for facts in sorted(FOLDER.glob("*/facts.json"))}


def use_its_key(room, stored):
    """0.1.0 encrypted nothing, and stored no key."""
    if (key := stored / "secret-key").exists():
        room.env["SECRET_KEY_FALLBACKS"] = key.read_text()


def restore(room, stored):
    use_its_key(room, stored)
    room.manage("restore", stored / "room.backup.gz")


def assert_it_resumes(room, url, stored):
    """The room is being served at `url`. It has been away since it was stored, however long ago that now is."""
    facts = json.loads((stored / "facts.json").read_text())
    wallets, hands = facts["wallets"], facts["hands"]

    def fetch(path):
        return get(f"{url}/api/v1/{path}", Authorization=f"Bearer {facts['api_key']}").raise_for_status()

    def api(path):
        return fetch(path).json()

    def balances():
        return {each["username"]: each["wallet"] for each in api("players/")["results"] if each["username"] in wallets}

    assert balances() == wallets
    yesterday = str(timezone.now().date() - timedelta(days=1))
    wait_for(lambda: api("room/")["open_day"] >= yesterday, seconds=200)  # it has many days to close first
    if stored.name == "0.1.0":
        assert_reports_are_as_they_were(room, fetch)
    else:
        assert_everything_is_kept(room, url, facts, api)
    assert [day["hash"] for day in api("days/")["results"]][: len(facts["seals"])] == facts["seals"]

    cookies = []
    for name in wallets:
        with signed_in(url, name, facts["password"]) as browser:
            cookies.append(("sessionid", browser.cookies["sessionid"]))
            assert {browser.get(page).status_code for page in facts["hand_pages"]} == {200}

    seated = {kind: room.connect(url, (hand["table"], cookies)) for kind, hand in hands.items()}
    for kind, clients in seated.items():
        assert [" ".join(client.view["you"]["cards"]) for client in clients] == [
            hands[kind]["cards"][n] for n in wallets
        ]
        ended = play_hand(clients, drawing_the_first_card)
        assert ended["hand"]["number"] == hands[kind]["number"]
        assert {seat["name"]: seat["stack"] for seat in ended["seats"].values()} == hands[kind]["final_stacks"]
    seated["cash"][0].until(lambda view: view.get("hand", {}).get("number", 0) > hands["cash"]["number"])

    with ThreadPoolExecutor() as players:
        list(players.map(go_all_in_until_placed, seated["tournament"]))
    wait_for(lambda: sum(balances().values()) == sum(wallets.values()) + facts["prize_pool"], seconds=60)
    assert api(f"tournaments/{facts['tournament']}/")["status"] == "finished"
    assert "Every chip is accounted for." in room.manage("audit")


def drawing_the_first_card(view):
    command = passive(view)
    return command | {"cards": view["you"]["cards"][:1]} if command["type"] == "draw" else command


def go_all_in_until_placed(client):
    with suppress(ConnectionClosed):
        while "place" not in client.until(lambda view: client.options or "place" in view.get("you", {}))["you"]:
            turn, most = client.view["hand"], client.options.get("max_raise")
            assert client.answer(**{"type": "raise", "to": most} if most else passive(client.view))["type"] == "ok"
            client.until(lambda view, turn=turn: view.get("hand") != turn)
