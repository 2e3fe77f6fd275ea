"""Credit, issuing to many, settling up and compensation, by their pages and by the API."""

from typing import Any
from uuid import uuid4

from casino.accounting.api import keys
from casino.accounting.api.models import Scope
from casino.accounting.rollup.update import update_books
from casino.cashier.models import Receipt
from casino.cashier.settling import selectors
from casino.cashier.settling.models import Settlement
from casino.ledger.models import Entry, JournalPosition
from casino.players.actors import SYSTEM
from gameplay.models import Dispute, HandPlayer

from .club import CREDIT, Club, at, require


def markers(club: Club) -> None:
    host, member = club.host, club.member()
    limit = CREDIT + club.rng.randrange(CREDIT)
    club.press("set everyone's credit limit", host, at("markers"), "markers limit", chips=limit)
    club.press("set one credit limit", host, at("marker", member.pk), "marker limit", chips=limit + 1)
    club.press("draw on a marker", member, at("wallet"), "wallet draw", amount=300)
    club.press("pay a marker from the wallet", member, at("wallet"), "wallet repay", amount=50)
    club.press("issue on a marker", host, at("marker", member.pk), "marker", amount=100)
    club.press("take payment of a marker", host, at("marker", member.pk, to="collect"), "marker", amount=20)
    club.press("write off", host, at("marker", member.pk, to="write-off"), "marker", amount=10, reason="Goodwill")
    club.press("cash out while owing", member, at("wallet"), "wallet", amount=10)


def issuing(club: Club) -> None:
    for name, tender in [("sell to many", "cash"), ("issue to many on credit", "credit")]:
        ids = [each.pk for each in club.some(len(club.members) // 2)]
        club.press(name, club.host, at("new_batch"), "new_batch", len(ids), player_ids=ids, amount=200, tender=tender)
    waiting = Entry.objects.count() - JournalPosition.objects.count()
    club.task(
        "number new entries", "journal", lambda: Entry.objects.count() == JournalPosition.objects.count(), waiting
    )


def settling(club: Club) -> None:
    host, everyone = club.host, len(club.members)
    for method in Settlement.Method.values:
        club.press(f"settle up: {method}", host, at("settle_up", method=method), "settle_up settle", everyone)
        club.press(f"mark a payment: {method}", host, at("settle_up"), "settlement pay", money="1")
    club.press("remind those who owe", host, at("settle_up"), "settlement remind", everyone)
    due = selectors.unpaid(Settlement.objects.latest("pk")).exclude(payer=None).exclude(payee=None).latest("chips")
    club.press("mark a payment as received", due.payee, at("own_settlement"), "own_settlement pay", money="1")
    club.press("save a payment note", due.payee, at("own_settlement"), "own_settlement note", text=club.name("Bank"))


def compensation(club: Club) -> None:
    played = club.rng.choice(HandPlayer.objects.filter(kind="cash").select_related("hand").order_by("-pk")[:200])
    address = at("raise_dispute", played.table_id, played.hand.number)
    club.post("raise a dispute", played.player, address, complaint="A misdeal")
    page = Dispute.objects.latest("pk").get_absolute_url()
    club.press("uphold with compensation", club.host, page, "dispute", verdict="upheld", ruling="It was.", chips=40)


def api(club: Club) -> None:
    _, secret = keys.create(name=club.name("Books"), scopes=Scope.values, days=None, per_minute=600, actor=SYSTEM)
    program, player = club.browser(None), club.member().pk

    def post(name: str, address: str, **body: Any) -> None:
        headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": uuid4().hex}
        with club.meter.timing("api", name):
            answer = program.post(f"/api/v1/{address}/", body, "application/json", headers=headers)
        require(answer.status_code == 201, f"{name}: {answer.text}")

    club.press("issue on a marker", club.host, at("marker", player), "marker", amount=100)
    post("add a player", "players", username=club.name("added"))
    post("deposit", "deposits", player=player, amount=100, tender="transfer")
    post("pay a marker", "marker-payments", player=player, amount=10, tender="transfer")
    post("write off", "write-offs", player=player, amount=10, reason="Goodwill")
    post("reverse a write-off", "reversals", receipt=Receipt.objects.latest("number").number, reason="A slip")
    post("withdraw while owing", "withdrawals", player=player, amount=10, tender="transfer", pay_marker=True)
    post("adjust", "adjustments", player=player, amount=5, reason="A slip")
    update_books()
