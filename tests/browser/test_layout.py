from itertools import combinations

from django.db import transaction
from playwright.sync_api import expect

from tables.seats import seating
from tests.browser.visitor import DESKTOP, PHONE, hold_the_result, to_act
from tests.support.factories import make_player, make_table

SIZES = [PHONE, {"width": 390, "height": 844}, {"width": 844, "height": 390}, DESKTOP]
STACKS = [1100, 1200, 1300, 1400, 1500, 1600, 1700, 1800]  # all-in, they make seven pots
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


def test_eight_seats_with_long_names_and_side_pots_fit_every_screen(visit):
    table = make_table(name="The Longest Name That a Table Could Have", seats=8, pause_seconds=0, turn_seconds=120)
    watcher = visit(make_player()).open(table)
    players = [visit(make_player(f"WWWWWWWWWWWWWWW{seat}", chips=stack)) for seat, stack in enumerate(STACKS, 1)]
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
    watcher.press("Side pot 6")
    expect(watcher.result.get_by_role("heading")).to_have_text("Side pot 6 200")


def test_the_page_is_light_and_all_from_the_room(visit, room):
    ann, responses = visit(make_player()), []
    ann.page.on("response", lambda response: responses.append(response))
    ann.open(make_table())
    assert all(response.ok and response.url.startswith(room.url) for response in responses)
    sizes = [response.request.sizes() for response in responses]
    assert len(sizes) > 40
    assert sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) < 150_000
