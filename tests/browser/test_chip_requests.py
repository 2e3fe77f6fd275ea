"""Getting chips from the buy-in dialog."""

from playwright.sync_api import expect

from casino.ledger.accounts import owed
from tests.casino.cashier import cage
from tests.support.factories import make_club, make_player, make_table


def test_a_host_answers_from_their_own_seat_and_a_player_draws_for_a_top_up(visit):
    table = make_table()
    host, ann = visit(make_club()).open(table), visit(make_player()).open(table)
    for seat, visitor, answer in [(1, host, "Cash"), (2, ann, "Credit")]:
        visitor.press(f"Sit in seat {seat}")
        visitor.dialog.get_by_role("textbox").fill("400")
        visitor.press("Ask the host for 400")
        expect(host.page.locator("#offers")).to_contain_text(f"{visitor.name} asks for 400 chips")
        host.press(answer)
        expect(host.page.locator("#chip-reply")).to_contain_text("was seated")
        expect(visitor.seat(seat)).to_contain_text("400")
    expect(ann.page.locator("#offers")).to_contain_text("You got 400 chips on credit")
    ann.press("Dismiss")

    cage.set_limit(host.player, ann.player, 600)
    ann.choose("Top up")
    ann.dialog.get_by_role("textbox").fill("200")
    ann.press("Draw 200 on credit and top up")
    expect(ann.seat(2)).to_contain_text("600")
    assert owed(ann.player.pk) == 600
