from itertools import combinations

import pytest
from django.db import transaction
from playwright.sync_api import expect

from casino.players.models import Player
from tables.seats import seating
from tables.tournaments.models import Tournament
from tests.browser.visitor import DESKTOP, PHONE, hold_the_result, to_act
from tests.casino.test_routes import POST_ONLY, routes  # noqa: F401
from tests.support.factories import make_player, make_staff, make_table, make_tournament, register_players

SIZES = [PHONE, {"width": 390, "height": 844}, {"width": 844, "height": 390}, DESKTOP]
STACKS = [1100, 1200, 1300, 1400, 1500, 1600, 1700, 1800]  # all-in, they make seven pots
NAMES = ["Christopher_Lane", "Christopher_Lamb", *(f"WWWWWWWWWWWWWWW{number}" for number in range(6))]
ELEMENTS = (
    ".bar, .action-panel, .plate, .seat > .cards, .tag, .shown-hand-name, .bet, .total, "
    ".pots li, .connection, .options, .deal-badge"
)
MEASURE = """elements => elements.filter(element => element.checkVisibility()).map(element => ({
    name: `${element.className} ${element.textContent}`,
    seat: element.closest(".seat")?.dataset.seat,
    ...element.getBoundingClientRect().toJSON(),
}))"""
SCROLLS = """elements => elements
    .filter(each => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1)
    .map(each => each.className)"""

LINES = """elements => elements.map(element => {
    const range = new Range();
    range.selectNodeContents(element);
    return range.getClientRects().length;
})"""
# Each long name that runs off the screen, out of its plate, or under the edge of something that does not scroll.
CUT_NAMES = """() => {
    const cut = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        const found = /W{12}\\w+|Christopher\\w+/.exec(text.data);
        if (!found || !parent.checkVisibility({ visibilityProperty: true }) || parent.closest(".sr-only")) continue;
        const range = new Range();
        range.setStart(text, found.index);
        range.setEnd(text, found.index + found[0].length);
        const name = range.getBoundingClientRect();
        for (let frame = parent; frame; frame = frame.parentElement) {
            const { overflowX } = getComputedStyle(frame), box = frame.getBoundingClientRect();
            if (overflowX === "auto") break;
            const wider = name.left < box.left - 1 || name.right > box.right + 1;
            if (wider && (overflowX !== "visible" || frame.matches("html, .plate"))) cut.push(parent.outerHTML);
        }
    }
    return cut;
}"""


def overlap(one, other):
    width = min(one["right"], other["right"]) - max(one["left"], other["left"])
    height = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    return width > 1 and height > 1 and not (one["seat"] and one["seat"] == other["seat"])


def assert_fits(visitor):
    for size in SIZES:
        visitor.page.set_viewport_size(size)
        boxes = visitor.page.locator(ELEMENTS).evaluate_all(MEASURE)
        assert len(boxes) > 3 * len(STACKS)
        assert [(a["name"], b["name"]) for a, b in combinations(boxes, 2) if overlap(a, b)] == [], size
        for box in boxes:
            assert 0 <= box["left"] <= box["right"] <= size["width"], (size, box)
            assert 0 <= box["top"] <= box["bottom"] <= size["height"], (size, box)
        assert visitor.page.locator("html, .action-panel, .live").evaluate_all(SCROLLS) == [], size
        assert visitor.page.evaluate(CUT_NAMES) == [], size


def test_eight_seats_with_long_names_and_side_pots_fit_every_screen(visit):
    table = make_table(name="The Longest Name That a Table Could Have", seats=8, pause_seconds=0, turn_seconds=120)
    watcher = visit(make_player()).open(table)
    players = [visit(make_player(name, chips=stack)) for name, stack in zip(NAMES, STACKS, strict=True)]
    with transaction.atomic():
        for seat, (player, stack) in enumerate(zip(players, STACKS, strict=True), 1):
            seating.sit(table_id=table.pk, player_id=player.player.pk, seat=seat, amount=stack, key="first")
    for player in players:
        player.open(table)
    to_act(players)
    hold_the_result(table)

    for turn in range(8):
        player = to_act(players)
        if turn == 7:
            assert_fits(player)
        if player.button("All-in").count():
            player.press("All-in")
        player.turn.locator(".choices button").last.click()

    for turn in range(8):
        player = to_act(players)
        if turn == 7:
            player.discard(player.hand()[:1])
            assert_fits(player)
        player.turn.get_by_role("button").click()

    for viewer in (players[0], watcher):
        expect(viewer.result.locator(".share")).to_have_count(7)
        assert_fits(viewer)
    expect(watcher.page.locator(".pots span")).to_have_text(["Main", *(f"Side {number}" for number in range(1, 7))])
    watcher.press("Side pot 6")
    expect(watcher.result.get_by_role("heading")).to_have_text("Side pot 6 200")


@pytest.fixture
def staff(room):
    return make_staff()


@pytest.mark.slow
def test_the_longest_names_fit_every_page(routes, staff, visit):  # noqa: F811
    for tournament in Tournament.objects.filter(status="registering"):
        register_players(tournament, 2)
    for pk in Player.objects.values_list("pk", flat=True):
        Player.objects.filter(pk=pk).update(username=f"{pk:03}".rjust(16, "W"))
    page, found = visit(staff).page, {}
    for name, path in routes.items():
        answer = name not in POST_ONLY and page.context.request.get(path)
        if answer and answer.ok and "<html" in (text := answer.text()) and "W" * 12 in text:
            page.goto(path)
            for size in (PHONE, DESKTOP):
                page.set_viewport_size(size)
                wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
                found[name, size["width"]] = page.evaluate(CUT_NAMES) + ["too wide"] * wide
    assert {"lobby", "floor_table", "players", "hand", "tournament"} <= {name for name, _ in found}
    assert {page: faults for page, faults in found.items() if faults} == {}


def test_a_buy_in_and_its_fee_stay_on_one_line(visit):
    tournament = make_tournament(buy_in=10_000, fee=1_000)
    page = visit(make_player()).page
    for path in ("/tournaments/", tournament.get_absolute_url()):
        page.goto(path)
        prices = page.get_by_text("10,000 + 1,000", exact=True)
        assert set(prices.evaluate_all(LINES)) == {1}, path


def test_the_page_is_light_and_all_from_the_room(visit, room):
    ann, responses = visit(make_player()), []
    ann.page.on("response", lambda response: responses.append(response))
    ann.open(make_table())
    assert all(response.ok and response.url.startswith(room.url) for response in responses)
    sizes = [response.request.sizes() for response in responses]
    assert len(sizes) > 40
    assert sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) < 150_000
