import re
from uuid import uuid4

from allauth.mfa.models import Authenticator
from django.urls import reverse
from playwright.sync_api import expect

from casino.players.models import Player
from tests.support.factories import make_club, make_staff, make_table, seat_players
from tests.support.pages import browser_of
from tests.support.playing import drawing, play


def test_replaying_disputing_and_ruling(visit):
    table = make_table(pause_seconds=30)
    player, *_ = seat_players(table, [1000] * 3)
    play(table, drawing(2))
    visitor = visit(player).open(table)
    visitor.press("Last hand")
    expect(visitor.dialog.get_by_role("link", name="Replay this hand")).to_have_attribute("href", re.compile("/1/$"))

    page = visitor.page
    page.goto("/hands/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as PHH").click()
    assert download.value.path().read_text().startswith('[1]\nvariant = "N5DHL"')
    page.get_by_role("link", name=table.name).click()
    dealt, caption = visitor.hand(), page.locator(".caption")
    expect(page.locator(".stage .shown")).to_have_count(0)
    visitor.press("Next step")
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("2 of 10")
    page.get_by_role("button", name="discards").click()
    assert len(set(visitor.hand()) - set(dealt)) == 2
    visitor.press("Play")
    expect(page.locator(".stage .shown")).to_have_count(2)
    expect(visitor.button("Play")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_text("Dispute this hand").click()
    page.get_by_label("What went wrong?").fill("My low was better.")
    visitor.press("Send to the floor")
    floor = visit(make_staff())
    floor.page.goto("/disputes/")
    floor.page.get_by_role("link", name="My low was better.").click()
    expect(floor.page.get_by_label("Your reasons")).to_be_in_viewport()
    floor.page.get_by_label("Your reasons").fill("A pair is no low.")
    floor.page.get_by_role("button", name="Turn every card up").click()
    expect(floor.page.locator(".stage .shown")).to_have_count(3)
    floor.page.get_by_label("Compensation").fill("30")
    floor.page.get_by_label("Dismissed").check()
    floor.press(f"Rule, and tell {player}")
    expect(floor.page.get_by_text("Only an upheld dispute")).to_be_in_viewport()
    floor.page.get_by_label("Upheld:").check()
    floor.press(f"Rule, and tell {player}")
    expect(floor.page.get_by_text("has been told")).to_be_visible()

    page.goto("/notices/")
    page.get_by_role("link", name="was upheld").click()
    for told in ("A pair is no low.", "Compensation of 30 chips"):
        expect(page.get_by_text(told)).to_be_in_viewport()

    floor.page.goto(f"/players/{player.pk}/")
    floor.page.get_by_label("Add a note").fill("Reads lows well.")
    floor.press("Mark as checked")
    expect(floor.page.get_by_text("The ID is marked as checked.")).to_be_visible()
    expect(floor.page.get_by_label("Add a note")).to_have_value("Reads lows well.")


def test_a_replay_has_steps_for_a_reshuffle_and_the_showdown(visit):
    table = make_table(seats=8, pause_seconds=30)
    player, *_ = seat_players(table, [1000] * 8)
    play(table, drawing(3))
    visitor = visit(player)
    page, caption = visitor.page, visitor.page.locator(".caption")
    page.goto(f"{table.get_absolute_url()}hands/1/")
    visitor.press("The deck is down to 1 card, so the 12 thrown away are reshuffled to draw from")
    expect(page.get_by_text("Drew 3")).to_have_count(4)
    visitor.press("On to the result")
    expect(caption).to_contain_text(re.compile(r"Showdown · 26 of 26The hands are shown\. player\d+ wins"))
    expect(page.locator(".stage .shown")).to_have_count(7)
    visitor.press("Previous step")
    expect(caption).to_contain_text("checks")
    expect(page.locator(".stage .shown")).to_have_count(0)

    ten = """async () => {
        const { faceUpCards } = await import("/static/gameplay/js/components/graphics.js");
        const { render } = await import("/static/gameplay/js/dom.js");
        render(document.querySelector("#result"), faceUpCards(["Th"]));
        const range = new Range();
        range.selectNodeContents(document.querySelector("#result b"));
        return range.getClientRects().length;
    }"""
    assert page.evaluate(ten) == 1  # on one line


def test_a_host_who_played_the_hand_can_read_its_dispute_and_the_books_on_a_phone(visit):
    host, table = make_club(), make_table(pause_seconds=30)
    player, *_, last = seat_players(table, [1000] * 3)
    Player.objects.filter(pk=last.pk).update(role=host.role)
    Authenticator.objects.filter(user=host).update(user=last)
    play(table, drawing(2))
    browser_of(player).post(reverse("raise_dispute", args=[table.pk, 1]), {"complaint": "A misdeal", "key": uuid4()})
    page = visit(last).page
    page.goto("/disputes/")
    page.get_by_role("link", name="A misdeal").click()
    expect(page.locator("#result")).to_contain_text("Pot")

    page.goto("/accounting/reports/player-roll-forward/")
    expect(page.locator(".ledger")).to_contain_text(player.username)
    assert page.locator(".ledger").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
