"""The check of the deal, in real browsers. Cheating is done as the room would do it: in its database."""

import hashlib
import random

import msgspec
from django.db import transaction
from msgspec.structs import replace
from playwright.sync_api import expect

from gameplay import fairness
from gameplay.dealer.visibility import view_for
from gameplay.runtime import services, store
from tests.browser.visitor import dealt_table, each_presses, to_act
from tests.support.factories import make_player, make_table, seat_players
from tests.support.live_room import wait_for
from tests.support.playing import deal, drawing, play

SCRIPTS = "/static/gameplay/js/fairness"


def rig(table, change):
    services.call_dealer(table.pk, lambda dealer: change(dealer.state))


def fold_round(visitors, number):
    """Everyone checks once, which sends their seeds. Then all but one fold."""
    for visitor in visitors:
        expect(visitor.page.locator(".logged-hand h3").last).to_have_text(f"Hand {number}")
    each_presses(visitors, "Check")
    each_presses(visitors, "Stand pat")
    to_act(visitors).page.get_by_role("button", name="Bet").last.click()
    each_presses(visitors, "Fold", times=2)


def badge(visitor):
    return visitor.page.locator(".deal-badge")


def report(visitor, hand):
    visitor.page.get_by_role("button", name=f"Hand {hand}:").click()
    text = visitor.dialog.locator(".deal-report").inner_text()
    visitor.press("Close")
    return text


def test_the_browsers_sha256_is_hashlibs(visit):
    page = visit(make_player()).page
    page.goto("/")
    messages = [list(random.Random(size).randbytes(size)) for size in [*range(200), 5000]]
    script = f"async (all) => all.map((await import('{SCRIPTS}/sha256.js')).sha256).map((hash) => [...hash])"
    assert page.evaluate(script, messages) == [list(hashlib.sha256(bytes(each)).digest()) for each in messages]


def test_seeds_count_across_a_reload_and_a_second_tab_and_one_left_out_is_noticed(visit):
    table, visitors = dealt_table(visit)
    first, second, third = visitors
    first.page.context.add_init_script("delete Crypto.prototype.subtle")  # as over plain http
    tab = second.page.context.new_page()
    tab.goto(table.get_absolute_url())
    fold_round(visitors, 1)
    expect(badge(third)).to_have_text("Not proved")
    text = report(third, 1)
    assert "normal for your first hand" in text and "PROVED" not in text.replace("NOT PROVED", "")
    first.open(table)
    fold_round(visitors, 2)

    def drop_the_thirds_seed(state):
        deck = state.decks.sealed
        pledge = fairness.pledge(deck.commitment, 3, deck.revealed[3])
        seeds = tuple(replace(seed, pledge=pledge, value=b"") if seed.seat == 3 else seed for seed in deck.seeds)
        state.decks = replace(state.decks, sealed=replace(deck, seeds=seeds))

    wait_for(lambda: store.load(table.pk).hand_number == 3)
    each_presses(visitors, "Check")
    wait_for(lambda: len(store.load(table.pk).decks.sealed.revealed) == 3)
    rig(table, drop_the_thirds_seed)
    each_presses(visitors, "Stand pat")
    each_presses(visitors, "Check")
    reports = [report(visitor, 3) for visitor in visitors]
    assert len(set(reports)) == 1 and "Your cards are verified" in reports[0] and "with 2 others" in reports[0]
    expect(tab.locator(".deal-badge")).to_have_text("Verified")

    fold_round(visitors, 4)
    assert "Why 1 browser that promised to help shuffle did not" in report(first, 4)
    expect(badge(third)).to_have_text("Left out")
    third.page.goto(f"{table.get_absolute_url()}hands/4/")
    expect(third.page.locator(".verdict")).to_have_text("Your browser was left out of the shuffle")
    with third.page.expect_popup() as popup:
        third.page.get_by_role("link", name="How the deal is checked").click()
    expect(popup.value.get_by_role("heading", name="What it never proves")).to_be_visible()


def test_a_swapped_card_is_caught_and_the_alarm_stays_until_it_is_read(visit):
    table, visitors = dealt_table(visit)
    fold_round(visitors, 1)
    wait_for(lambda: store.load(table.pk).hand_number == 2)

    def swap(state):
        hand, player = state.hand, state.hand.players[1]
        swapped = replace(player, cards=(hand.stub[-1], *player.cards[1:]))
        state.hand = replace(hand, players=hand.players | {1: swapped}, stub=(*hand.stub[:-1], player.cards[0]))

    rig(table, swap)
    fold_round(visitors, 2)
    fold_round(visitors, 3)
    expect(badge(visitors[1])).to_have_text("Verified")
    expect(badge(visitors[0])).to_have_text("Failed")
    assert "is not the one that the locked deck had for you" in report(visitors[0], 2)
    expect(badge(visitors[0])).to_have_text("Verified")


def test_every_other_lie_is_caught_and_reshuffled_cards_are_left_to_the_auditor(visit):
    table = make_table(seats=8, pause_seconds=30)
    players = seat_players(table, [1000] * 8)
    deal(table)
    state = play(table, drawing(3))
    views = [msgspec.to_builtins(view_for(state, player.pk), str_keys=True) for player in players]
    page = visit(make_player()).page
    page.goto("/")

    def check(view, note=None, **changes):
        view = view | {"you": view["you"] | {"proof": view["you"]["proof"] | changes}}
        script = f"async ([view, note]) => (await import('{SCRIPTS}/check.js')).check(view, note)"
        return page.evaluate(script, [view, note or {}])

    assert sorted(check(view)["reshuffled"] for view in views) == [0, 0, 0, 0, 2, 3, 3, 3]
    view, other = views[1], "A" * 32  # the first to draw
    proof, neighbor = view["you"]["proof"], views[2]["you"]
    assert check(view)["verdict"] == "unrecorded"
    assert check(view, {"commitment": proof["commitment"]})["verdict"] == "unseeded"
    assert check(view, {"commitment": other})["fault"] == "changed"
    assert check(view, {"seal": other})["fault"] == "seal"
    assert check(view, {"seed": "A" * 24, "seat": 2}, seeds={"2": "A" * 24})["fault"] == "seal"
    assert check(view, {"dealt": [proof["cards"][-2:]]})["fault"] == "cards"
    for lie in (
        {"seeds": {"5": "A" * 24}},
        {"withheld": {"5": other}},
        {"withheld": {"5": "AAAA"}},
        {"cards": proof["cards"][2:] + proof["cards"][:2]},
        {"cards": proof["cards"][:10], "salts": proof["salts"][:120]},
        {"hashes": proof["hashes"][32:]},
        neighbor["proof"],
    ):
        assert check(view, **lie)["fault"] == "proof", lie
    drew_another = view | {"you": view["you"] | {"cards": [*view["you"]["cards"][:4], neighbor["cards"][4]]}}
    assert check(drew_another)["fault"] == "cards"


def test_a_hand_with_reshuffled_cards_is_not_called_verified(visit):
    table, seed = make_table(seats=8, pause_seconds=30), b"s" * fairness.SEED_BYTES

    def add_the_seed(state):
        deck = replace(fairness.Deck.of(fairness.new_key()), seeds=(fairness.Seed(1, player.pk, value=seed),))
        state.decks = replace(state.decks, sealed=deck.sealed())

    with transaction.atomic():  # before the server can deal
        player, *_ = seat_players(table, [1000] * 8)  # who has the button, and so draws last
        rig(table, add_the_seed)
        deck = play(table, drawing(3)).decks.dealt
    note = msgspec.json.encode({"commitment": deck.commitment, "seal": deck.seal, "seed": seed, "seat": 1})
    page = visit(player).page
    page.goto(f"{table.get_absolute_url()}hands/1/")
    scope = page.locator("#deal").get_attribute("data-scope")
    page.evaluate("([key, note]) => localStorage.setItem(key, note)", [f"deal/{scope}/1", note.decode()])
    page.reload()

    expect(page.locator(".verdict")).to_have_text("Only some of your cards could be checked")
    proved, not_proved = page.locator(".claims").all_inner_texts()
    assert "Your first 5 cards" in proved and "helped to shuffle" in proved
    assert "The 3 cards that you drew from reshuffled discards" in not_proved
