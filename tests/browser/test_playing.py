import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import DESKTOP, PHONE, dealt_table, each_presses, hold_the_result, to_act
from tests.support.factories import make_player, make_table


@pytest.mark.parametrize("game", ["california", "declare"])
def test_three_browsers_play_a_hand_through(visit, game):
    table = make_table(game=game, pause_seconds=0, turn_seconds=120, rake_basis_points=500, rake_cap=20)
    players = [visit(make_player(chips=5000), size, signed_in=False) for size in (PHONE, DESKTOP, PHONE)]
    for seat, player in enumerate(players, 1):
        player.sign_in_at(table)
        if seat == 3:
            expect(players[0].action_panel).to_contain_text("Waiting for 1 more player")
        player.buy_in(seat, 1000)
    watcher = visit(make_player()).open(table)

    first = to_act(players)
    hold_the_result(table)
    expect(first.page).to_have_title(re.compile("^Your turn"))
    expect(first.page.locator(".hand-name")).to_have_text(re.compile(r"High: .+\. Low: .+"))
    assert len({card for player in players for card in player.hand()}) == 15
    first.press("Pot")
    first.press("Bet 30")
    expect(first.page).not_to_have_title(re.compile("Your turn"))
    second = to_act(players)
    second.amount.fill("59")
    expect(second.button("Raise to 60 to 990")).to_be_disabled()
    second.amount.fill("100")
    second.press("Raise to 100")
    to_act(players).press("Call 100")
    first.press("Call 70")

    for count in (2, 0, 3):
        player = to_act(players)
        before = player.hand()
        player.discard(before[:count])
        player.press(f"Draw {count}" if count else "Stand pat")
        expect(watcher.seat(players.index(player) + 1)).to_contain_text(f"Drew {count}" if count else "Pat")
        expect(player.page.locator(".slot:enabled")).to_have_count(0)
        assert [card for card in player.hand() if card in before] == before[count:]
    expect(watcher.page.locator(".card:not(.back)")).to_have_count(0)
    each_presses(players, "Check")

    if game == "declare":
        for seat, choice in enumerate(["High", "Low", "High"], 1):
            players[seat - 1].turn.get_by_role("button", name=choice).first.click()
            if seat < 3:
                expect(players[seat - 1].action_panel).to_contain_text(f"You declared {choice.lower()}")
                expect(watcher.seat(seat).locator(".tag").first).to_have_text("Declared")
        low = watcher.result.locator(".award").last
        expect(low).to_contain_text(f"Low{players[1].name}+157")
        assert low.locator(".why").inner_text().lower().startswith(low_of(players[1]).lower())

    for viewer in [*players, watcher]:
        expect(viewer.result).to_contain_text("Pot 330 Rake 16")
        assert sum(viewer.numbers(".award b")) == 330 - 16
        assert sum(viewer.numbers(".stack")) == 3000 - 16
    for seat, player in enumerate(players, 1):
        shown = watcher.seat(seat).locator(".card").all()
        assert [card.get_attribute("aria-label") for card in shown] == player.hand()
    expect(players[1].page.get_by_role("complementary", name="Hand log")).to_contain_text(
        f"{second.name} raises to 100"
    )


def low_of(player):
    return player.page.locator(".hand-name").inner_text().split("Low: ")[1]


def test_the_last_hand_can_be_read_after_the_next_deal(visit):
    _, players = dealt_table(visit, pause_seconds=1)
    bettor = to_act(players)
    bettor.press("All-in")
    bettor.press("All-in 990")
    each_presses(players, "Fold", times=2)
    to_act(players)

    bettor.press("Last hand")
    expect(bettor.dialog).to_contain_text(f"Wins{bettor.name}+30")
    expect(bettor.dialog).to_contain_text(f"Uncalled bet of 990 returned to {bettor.name}.")
    expect(bettor.dialog.locator(".card")).to_have_count(0)


def test_a_fourth_discard_needs_an_ace_or_the_joker_kept(visit):
    _, players = dealt_table(visit)
    each_presses(players, "Check")
    player = to_act(players)
    hand = player.hand()
    player.discard(hand)
    expect(player.button("Draw 5")).to_be_disabled()
    for kept in hand:
        player.discard([kept])
        allowed = kept.startswith(("ace", "joker"))
        expect(player.button("Draw 4")).to_be_enabled(enabled=allowed)
        expect(player.action_panel).to_contain_text("an ace or the joker")
        player.discard([kept])


def test_other_players_doings_leave_a_typed_bet_and_picked_discards_alone(visit):
    table, players = dealt_table(visit)
    first = to_act(players)
    first.amount.fill("12")
    visit(make_player(chips=500)).open(table).buy_in(5, 500)
    expect(first.seat(5)).to_contain_text("Next hand")
    first.page.keyboard.type("3")
    first.page.keyboard.press("Enter")
    each_presses(players, "Call 123", times=2)

    drawer = to_act(players)
    early = players[(players.index(drawer) + 1) % 3]
    early.discard(early.hand()[:2])
    drawer.press("Stand pat")
    expect(early.button("Draw 2")).to_be_enabled()
