"""The keyboard, a screen reader and axe."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.visitor import DESKTOP, PHONE, dealt_table, each_presses, hold_the_result, to_act
from tests.casino.test_routes import AUDIENCE, POST_ONLY, routes  # noqa: F401
from tests.support.factories import make_player, make_staff

OPTIONS = {"resultTypes": ["violations"], "preload": False}  # to preload, axe adds styles that the pages' policy blocks


@pytest.fixture
def staff(room):
    return make_staff()


def faults(page):
    """What axe rates as serious or critical."""
    return [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in Axe().run(page, options=OPTIONS).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def hears(player, words):
    expect(player.page.locator("#narrator[aria-live=polite]")).to_contain_text(words)


def tab_to(player, name):
    for _ in range(30):
        player.page.keyboard.press("Tab")
        if player.page.locator(":focus").and_(player.button(name)).count():
            return
    pytest.fail(f"Tab never reaches {name}.")


def test_a_whole_hand_by_keyboard_and_by_ear(visit):
    table, players = dealt_table(visit, game="declare")
    hold_the_result(table)
    ann = to_act(players)
    keys, hand = ann.page.keyboard, ann.hand()
    hears(ann, f"Your cards: {', '.join(hand[:4])}, and {hand[4]}. High:")
    hears(ann, "Your turn. You can check. Pot 30.")

    keys.press("r")
    keys.type("25")
    keys.press("Enter")
    expect(ann.action_panel).to_be_focused()
    each_presses(players, "Call 25", times=2)
    hears(ann, "calls 25. The draw. Your turn. Discard up to 3 cards")

    expect(ann.button(f"Discard {hand[0]}")).to_be_focused()
    keys.press("Space")
    keys.press("3")
    tab_to(ann, "Draw 2")
    keys.press("Enter")
    hears(ann, f"{ann.name} draws 2. Your cards:")
    assert set(ann.hand()) & set(hand) == {hand[1], hand[3], hand[4]}
    each_presses(players, "Stand pat", times=2)

    expect(ann.button("Check")).to_be_enabled()
    keys.press("?")
    expect(ann.dialog).to_contain_text("Check or call")
    keys.press("Escape")
    expect(ann.dialog).to_be_hidden()
    expect(ann.action_panel).to_be_focused()
    keys.press("c")
    each_presses(players, "Check", times=2)

    hears(ann, "Your turn. Declare high, low or both.")
    tab_to(ann, "Both all or nothing")
    for other in players:
        if other is not ann:
            expect(other.turn).to_be_attached()
            other.page.keyboard.press("h")
            hears(ann, f"{other.name} declares.")
    expect(ann.button("Both all or nothing")).to_be_focused()
    keys.press("l")
    hears(ann, re.compile(rf"{ann.name} declared low and shows .* {ann.name} wins 52 for low\."))


@pytest.mark.slow
def test_axe_finds_nothing_serious_at_the_table(visit):
    table, players = dealt_table(visit, wallet=100, game="declare")
    hold_the_result(table)
    ann, watcher, found = to_act(players), visit(make_player(chips=500)).open(table), {}

    def check(state, viewer=ann):
        for size in (DESKTOP, PHONE):
            viewer.page.set_viewport_size(size)
            found[state, size["width"]] = faults(viewer.page)

    check("watching", watcher)
    watcher.press("Take a seat")
    expect(watcher.dialog.get_by_role("textbox")).to_be_visible()
    check("buying in", watcher)
    check("betting")
    for tool in ("Options", "Rules", "Your seat", "Hand log", "Chat"):
        ann.press(tool)
        check(tool)
        ann.page.keyboard.press("Escape")
    ann.press("Bet 10")
    check("waiting")
    each_presses(players, "Call 10", times=2)
    ann.discard(ann.hand()[:1])
    check("drawing")
    ann.press("Draw 1")
    each_presses(players, "Stand pat", times=2)
    each_presses(players, "Check")
    expect(ann.button("Both all or nothing")).to_be_enabled()
    check("declaring")
    for player in players:
        player.turn.get_by_role("button", name="High").first.click()
    expect(ann.result).to_be_visible()
    check("showdown")
    ann.press("Last hand")
    check("last hand")
    assert {state: each for state, each in found.items() if each} == {}


@pytest.mark.slow
def test_axe_finds_nothing_serious_on_any_page(browser, room, routes, staff, visit):  # noqa: F811
    stranger, manager = browser.new_context(base_url=room.url, reduced_motion="reduce"), visit(staff).page.context
    found = {}
    for name, path in routes.items():
        context = stranger if "stranger" in AUDIENCE[name] else manager
        if name in POST_ONLY:
            continue
        answer = context.request.get(path)
        if not (answer.ok and answer.headers["content-type"].startswith("text/html") and "<html" in answer.text()):
            continue
        page = context.new_page()
        page.goto(path)
        for size in (DESKTOP, PHONE):
            page.set_viewport_size(size)
            found[name, size["width"]] = faults(page)
        page.close()
    stranger.close()
    assert {"account_login", "lobby", "floor", "cashier", "hand"} <= {name for name, _ in found}
    assert {page: each for page, each in found.items() if each} == {}
