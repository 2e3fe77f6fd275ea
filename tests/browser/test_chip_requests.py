"""Getting chips from the buy-in dialog."""

from playwright.sync_api import expect

from casino.ledger.accounts import owed
from tests.casino.cashier import cage
from tests.support.factories import make_club, make_player, make_table


def test_a_host_answers_from_their_own_seat_and_a_player_draws_for_a_top_up(visit):
    table = make_table()
    host, ann = visit(make_club()).open(table), visit(make_player()).open(table)
    for seat, visitor, ask, question, answer in [
        (1, host, "Buy 400", "Pay for your 400 chips", "Cash"),
        (2, ann, "Ask the host for 400", f"{ann.name} asks for 400 chips", "Credit"),
    ]:
        visitor.press(f"Sit in seat {seat}")
        visitor.dialog.get_by_role("textbox").fill("400")
        visitor.press(ask)
        expect(host.page.locator("#offers")).to_contain_text(question)
        expect(host.button("Cancel")).to_be_hidden()
        expect(host.page.locator("#offers .answers")).to_have_css("animation-name", "unready")  # the guard on taps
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
