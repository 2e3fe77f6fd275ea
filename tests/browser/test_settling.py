"""A club's week on phones: credit, settling up and paying."""

from casino.ledger import accounts
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tests.browser.test_cashier import confirm, fill, follow, see
from tests.casino.cashier.cage import adjust, draw, set_limit
from tests.support.factories import make_club, make_player


def test_from_credit_to_the_last_payment(visit, request):
    request.addfinalizer(lambda: (Room.change(kind=Room.Kind.STAFFED, two_person=True), set_limit(SYSTEM, None, None)))
    winner, loser = make_player("Wanda"), make_player("Leopold")
    host, wanda, leopold = visit(make_club()), visit(winner), visit(loser)

    host.page.goto("/credit/")
    fill(host, Credit_limit_in_chips="90,000")
    host.press("Set it for everyone")
    see(host, "Everyone's credit limit is now 90,000 chips.")
    leopold.page.goto("/wallet/")
    fill(leopold, Chips="77,777")
    confirm(leopold, "Draw chips", "Draw 77,777 chips (US$77,777.00) on credit?")
    see(leopold, "You drew 77,777 chips on a marker.")
    draw(winner, 500)
    adjust(SYSTEM, loser, -77_777)
    adjust(SYSTEM, winner, 77_777)

    host.page.goto("/settlements/?method=players")
    see(host, "Leopold pays Wanda")
    confirm(host, "Settle up, and tell everyone", "between players")
    see(host, "Everyone can now see their own payments.")
    wanda.page.goto("/wallet/")
    follow(wanda, "Settling up")
    fill(wanda, Payment_note="@wanda in the usual app")
    wanda.press("Save the note")
    see(wanda, "The payment note is saved.")
    wanda.page.get_by_label("Amount paid").fill("7,777")
    confirm(wanda, "Mark paid", "Has Leopold paid you US$7,777.00?")
    see(wanda, "Left of US$77,777.00")
    leopold.page.goto("/wallet/settling-up/")
    see(leopold, "@wanda in the usual app")
    assert (accounts.owed(loser.pk), accounts.wallet_balance(winner.pk)) == (70_000, 70_000)
