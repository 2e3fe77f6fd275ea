import pytest
from playwright.sync_api import expect

from gameplay.coach import advise, chances
from gameplay.engine import VARIANTS, Category
from gameplay.runtime import store
from tables.models import Table
from tests.browser.visitor import DESKTOP, PHONE
from tests.support.factories import make_player, make_table, seat_players
from tests.support.live_room import wait_for


def spoken(card):
    rank = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}.get(card[0], card[0])
    suit = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}.get(card[1])
    return f"{rank} of {suit}" if suit else "joker"


def stay_until_the_draw(learner):
    """The bots may bet anything, but cannot get a caller out of the hand."""
    stay = learner.turn.get_by_role("button", name="Check").or_(learner.turn.get_by_role("button", name="Call"))
    while True:
        expect(learner.turn).to_have_count(1, timeout=60_000)
        if learner.button("Stand pat").count():
            return
        stay.click()


def test_from_the_lobby_to_a_coached_draw_and_out(visit):
    learner = visit(make_player())
    page = learner.page
    page.goto("/")
    learner.press("Practice California")
    expect(page.locator(".seat .bot")).to_have_text(["Bot"] * 3)
    stay_until_the_draw(learner)

    table = Table.objects.get(sittings__player=learner.player)
    cards = store.load(table.pk).hand.players[1].cards
    coach = page.get_by_role("region", name="Coach")
    learner.discard(map(spoken, cards[:3]))
    odds = chances(cards, cards[:3])
    figures = coach.locator(".chances > div")
    for index, ways in enumerate([odds.low, *(odds.highs[category] for category in Category)]):
        expect(figures.nth(index)).to_have_attribute("title", f"{ways:,} of 17,296 draws")
    shown = float(figures.nth(2).locator("dd").inner_text().rstrip("%"))
    assert shown == pytest.approx(100 * odds.highs[Category.PAIR] / odds.draws, abs=0.05)

    discards, why = advise(cards, VARIANTS[table.game])
    expect(coach).to_contain_text(why)
    coach.get_by_role("button").click()
    draw = learner.button(f"Draw {len(discards)}" if discards else "Stand pat")
    expect(draw).to_be_in_viewport(ratio=1)
    draw.click()
    wait_for(lambda: store.load(table.pk).hand.players[1].discards == discards)

    learner.choose("Leave table")
    expect(learner.action_panel).to_contain_text("Practice is over", timeout=90_000)
    learner.press("Practice again")
    expect(learner.cards).to_have_count(5)
    assert page.url.endswith(table.get_absolute_url())


def test_a_cash_table_has_no_coach(visit, connect):
    table = make_table(pause_seconds=0, turn_seconds=120)
    player, *_ = seat_players(table, [500] * 3)
    visitor, fetched = visit(player), []
    visitor.page.on("request", lambda request: fetched.append(request.url))
    visitor.open(table).hand()
    assert not [url for url in fetched if "coach" in url]
    reply = connect(table, player).send("coach", cards=[])
    assert (reply["code"], reply["message"]) == ("refused", "The coach works only at practice tables.")

    visitor.press("Rules")
    with visitor.page.context.expect_page() as opened:
        visitor.dialog.get_by_role("link", name="See the rules with cards").click()
    expect(opened.value.locator(".stakes")).to_contain_text("10 to all-in")


@pytest.mark.parametrize("size", [PHONE, {"width": 390, "height": 844}, DESKTOP])
def test_the_rules_fit_one_screen(visit, size):
    page = visit(make_player(), size).page
    table = make_table(game="declare", rake_basis_points=500, rake_cap=30)
    for path in ["/rules/california/", "/rules/declare/", f"{table.get_absolute_url()}rules/"]:
        page.goto(path)
        expect(page.locator(".lessons .card")).to_have_count(20)
        assert (
            page.evaluate("({width: document.body.scrollWidth, height: document.documentElement.scrollHeight})") == size
        )
