import re
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from playwright.sync_api import expect

from tables.models import Sitting
from tables.seats import seating
from tests.browser.visitor import dealt_table, each_presses, to_act
from tests.support.factories import make_player, make_table, seat_players

# Counts what would be heard and felt.
SENSES = """() => {
    window.senses = { notes: 0, buzzes: 0 };
    OscillatorNode.prototype.start = new Proxy(OscillatorNode.prototype.start, {
        apply: (...call) => (senses.notes++, Reflect.apply(...call)),
    });
    navigator.vibrate = () => senses.buzzes++;
}"""
# What a tap on the buttons would land on at the moment they appear, and whether the key for them does anything.
AS_THEY_APPEAR = """() => {
    new MutationObserver((_, observer) => {
        const call = document.querySelector(".choices .green");
        if (!call) return;
        observer.disconnect();
        const { x, y, width, height } = call.getBoundingClientRect();
        window.landedOn = document.elementFromPoint(x + width / 2, y + height / 2).className;
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "c", bubbles: true }));
    }).observe(document.body, { childList: true, subtree: true });
}"""


def in_order(players):
    first = players.index(to_act(players))
    return players[first:] + players[:first]


def box(player, name):
    return player.page.get_by_role("checkbox", name=name, exact=True)


def test_a_ticked_box_acts_unless_the_price_has_changed(visit):
    first, second, third = in_order(dealt_table(visit)[1])
    box(second, "Check").check()
    box(third, "Check or fold").check()
    first.press("Bet 10")
    expect(second.button("Call 10")).to_be_enabled()
    expect(box(third, "Fold")).to_be_checked()

    box(third, "Call 10").check()
    second.press("Raise to 20")
    expect(third.button("Call 20")).to_be_enabled()
    box(first, "Call 10").check()
    third.press("Call 20")
    expect(first.button("Stand pat")).to_be_enabled()
    assert first.numbers(".total b") == [90]

    each_presses([first, second, third], "Stand pat")
    box(second, "Check or fold").check()
    first.press("Check")
    box(first, "Check or fold").check()
    third.press("Bet 10")
    expect(second.button("Call 10")).to_be_enabled()
    expect(first.action_panel).to_contain_text("You folded")


def test_a_turn_calls_the_player_and_guards_against_slips(visit):
    first, second, _ = in_order(dealt_table(visit, guarded=True)[1])
    second.page.evaluate(SENSES)
    second.page.evaluate(AS_THEY_APPEAR)
    second.page.get_by_role("heading", level=1).click()

    first.press("Fold")
    expect(first.button("Fold? Check is free")).to_be_enabled()
    first.press("Fold? Check is free")

    expect(second.page).to_have_title(re.compile("^Your turn"))
    assert second.page.evaluate("[senses, landedOn]") == [{"notes": 2, "buzzes": 1}, "action-panel"]
    second.press("Bet 10")


def test_cards_and_chips_fly_and_leave_the_true_table(visit):
    first, second, third = players = in_order(dealt_table(visit, pause_seconds=30)[1])
    third.page.emulate_media(reduced_motion="no-preference")
    for player in (second, third):
        player.page.evaluate("""() => {
            window.flights = 0;
            Element.prototype.animate = new Proxy(Element.prototype.animate, {
                apply: (...call) => (flights++, Reflect.apply(...call)),
            });
        }""")
    first.press("Bet 10")
    each_presses(players, "Call 10", times=2)
    first.discard(first.hand()[:2])
    first.press("Draw 2")
    expect(second.turn).to_be_attached()

    expect(third.page.locator(".stage")).to_contain_text("Drew 2")
    expect(third.page.locator(".in-flight")).to_have_count(0)
    assert (third.numbers(".total b"), third.numbers(".stack")) == ([60], [980] * 3)
    assert third.page.evaluate("flights") > 0
    assert second.page.evaluate("[flights, document.getAnimations().length]") == [0, 0]


def test_other_tables_show_the_turn_and_preferences_follow(visit):
    table, players = dealt_table(visit, wallet=100)
    first, second, _ = in_order(players)
    other = make_table(name="The Other One")
    seating.sit(table_id=other.pk, player_id=second.player.pk, seat=1, amount=100, key="other")
    ranks = ["joker", "ace", "king", "queen", "jack", *map(str, range(10, 1, -1))]
    assert second.hand() == sorted(second.hand(), key=lambda card: ranks.index(card.split()[0]))

    second.open(other).press("Options")
    box(second, "Four-color deck").check()
    second.press("Close")
    expect(second.page.locator(".connection")).to_have_text(re.compile(r"\d m?s$"))
    link = second.page.get_by_role("navigation", name="Your other tables").get_by_role("link")
    expect(link).to_have_text(table.name)
    first.press("Check")
    expect(link).to_have_text(f"Your turn {table.name}")
    expect(second.page).to_have_title(re.compile(f"^Your turn at {table.name}"))

    link.click()
    expect(second.turn).to_be_attached()
    expect(link).to_have_text("The Other One")
    expect(second.page.locator("html")).to_have_attribute("data-four-colors", "")


def test_each_hour_of_play_is_told_once(visit):
    table = make_table()
    ann = visit(*seat_players(table, [1000]))
    Sitting.objects.filter(player=ann.player).update(started_at=timezone.now() - timedelta(minutes=59, seconds=57))
    reminder = ann.open(table).page.locator(".reminder")
    expect(reminder).to_contain_text("You have played for 1 hour, and are even in cash games.")
    ann.press("OK")

    ann.open(table).press("Options")
    expect(ann.dialog).to_contain_text("You have played for 1 hour")
    expect(reminder).to_have_count(0)


def test_the_time_played_is_fetched_when_play_begins_and_not_on_loading(visit):
    watched, other = make_table(), make_table()
    ann, fetched = visit(make_player(chips=1000)), []
    ann.page.on("request", lambda request: request.url.endswith("/tables/mine/") and fetched.append(request))
    ann.open(watched)

    with transaction.atomic():
        seating.sit(table_id=other.pk, player_id=ann.player.pk, seat=1, amount=1000, key="first")
        Sitting.objects.filter(player=ann.player).update(started_at=timezone.now() - timedelta(minutes=61))
    expect(ann.page.locator(".reminder")).to_contain_text("You have played for 1 hour")

    ann.open(watched)
    expect(ann.page.get_by_role("link", name=other.name)).to_be_visible()
    expect(ann.page.locator(".reminder")).to_contain_text("You have played for 1 hour")
    assert len(fetched) == 1


def test_the_room_can_be_installed_before_signing_in(visit):
    page = visit(make_player(), signed_in=False).page
    page.goto("/accounts/login/")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["display"] == "kStandalone"
    for icon in page.request.get(manifest["url"]).json()["icons"]:
        png = page.request.get(icon["src"]).body()
        assert f"{int.from_bytes(png[16:20])}x{int.from_bytes(png[20:24])}" == icon["sizes"]
