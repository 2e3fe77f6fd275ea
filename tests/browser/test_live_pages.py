"""What reaches a page that its reader has left open."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from casino.clock import room_time
from casino.players.actors import SYSTEM
from casino.players.sessions import end_all
from tables.schedule.models import ScheduledGame
from tables.seats import seating
from tables.services import pause_table
from tables.waitlist import services as waitlist
from tests.browser.test_interaction import SENSES
from tests.support.factories import PASSWORD, make_player, make_table, seat_players
from tests.support.live_room import cookie_for, wait_for
from tests.support.schedules import games_of, make_series, reserve


def open_page(visitor, path):
    """Returns the page once its socket has brought the first news."""
    visitor.page.add_init_script("document.addEventListener('news:unread', () => (window.isLive = true))")
    visitor.page.add_init_script(f"({SENSES})()")
    visitor.page.goto(path)
    wait_for(lambda: visitor.page.evaluate("window.isLive"))
    return visitor.page


def test_the_lobby_follows_its_tables_over_one_socket_and_keeps_the_focus(visit):
    table, ann, sockets, requests = make_table(name="Gardena"), visit(make_player(chips=900)), [], []
    ann.page.on("websocket", lambda socket: sockets.append(socket))
    page = open_page(ann, "/")
    with page.expect_response(re.compile("q=gard")):
        page.get_by_role("searchbox").fill("gard")
    expect(page).to_have_url(re.compile("q=gard"))
    card = page.locator(f"#table-{table.pk}")
    card.focus()
    page.on("request", lambda request: request.resource_type in ("xhr", "fetch") and requests.append(request.url))

    seat_players(table, [500])
    seating.sit(table_id=table.pk, player_id=ann.player.pk, seat=4, amount=600, key="elsewhere")
    pause_table(table_id=table.pk, actor=SYSTEM)
    expect(card).to_contain_text("2 of 6")
    expect(card).to_contain_text("Paused")
    expect(card.locator(".mine")).to_have_count(1)
    expect(page.locator("#wallet-balance")).to_contain_text("300")
    expect(page.locator("[data-news=own_seats]")).to_contain_text("Seat 4")
    expect(card).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("gard")
    assert (len(sockets), requests) == (1, [])


def test_a_seat_asked_for_elsewhere_is_offered_and_declined_in_place(visit):
    table = make_table(name="Full", seats=3)
    pause_table(table_id=table.pk, actor=SYSTEM)
    leaver, *_ = seat_players(table, [500] * 3)
    ann = visit(make_player(chips=900))
    page = open_page(ann, "/wallet/")
    waitlist.join(table_id=table.pk, player_id=ann.player.pk)
    seating.leave(table_id=table.pk, player_id=leaver.pk)
    expect(page.locator(".offer:visible")).to_contain_text(re.compile(r"Your seat at Full is ready\s+Held for \d:\d\d"))
    expect(page).to_have_title(re.compile("^Your seat is ready · Wallet"))
    expect(page.locator("#bell b")).to_have_text("1")

    wait_for(lambda: page.evaluate("senses.notes") == 2)

    page.evaluate("() => void ([window.online, window.fetch] = [fetch, () => Promise.reject(new TypeError())])")
    ann.press("Decline")
    expect(page.get_by_text("That did not go through")).to_be_visible()
    page.evaluate("() => void (window.fetch = online)")
    ann.press("Decline")
    expect(page.locator(".offer:visible")).to_have_count(0)
    expect(page).to_have_title(re.compile("^Wallet"))
    assert not ann.player.waitlist_spots.exists()
    assert "no longer waiting" not in page.reload().text()


def test_a_reserved_game_that_is_brought_forward_offers_its_seat(visit):
    [game] = games_of(make_series())
    ScheduledGame.objects.filter(pk=game.pk).update(starts_at=room_time.now() + timedelta(hours=2))
    page = open_page(visit(reserve(game, 3)[0]), "/")
    expect(page.locator(".listing.mine").get_by_text("✓ Reserved")).to_be_visible()
    ScheduledGame.objects.filter(pk=game.pk).update(starts_at=room_time.now(), due_at=room_time.time())
    expect(page.locator(".offer:visible")).to_contain_text("Your seat at Night Game is ready")


def test_a_player_who_went_back_to_the_lobby_is_told_of_their_turn(visit):
    table = make_table(name="Quiet", pause_seconds=0, turn_seconds=120)
    first = make_player(chips=500)
    seating.sit(table_id=table.pk, player_id=first.pk, seat=6, amount=500, key="alone")
    pages = [open_page(visit(first), "/")]
    pages += [open_page(visit(player), "/") for player in seat_players(table, [500] * 2)]
    page = wait_for(lambda: next((each for each in pages if each.get_by_text("Your turn at Quiet").count()), None))
    expect(page).to_have_title(re.compile("^Your turn · Lobby"))
    wait_for(lambda: page.evaluate("senses.notes") == 2)
    page.get_by_role("link", name="Go to the table").click()
    page.get_by_role("button", name="Check", exact=True).click()
    wait_for(lambda: any(each.get_by_text("Your turn at Quiet").count() for each in pages if each is not page))


def test_a_page_catches_up_after_being_offline(visit):
    table, ann = make_table(name="Offshore"), visit(make_player())
    page = open_page(ann, "/?q=Offshore")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")
    seat_players(table, [500])
    restore = "dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true})), document.documentElement.hidden"
    assert page.evaluate(restore)
    expect(page.get_by_text("1 of 6")).to_be_visible()


def test_a_page_is_left_when_its_reader_is_signed_out(visit):
    ann = visit(make_player())
    open_page(ann, "/wallet/")
    end_all(ann.player.pk)
    expect(ann.button("Sign in")).to_be_visible()


def test_a_page_reloads_when_someone_else_has_signed_in(visit, room):
    page = open_page(visit(make_player()), "/wallet/")
    name, value = cookie_for(other := make_player())
    page.context.add_cookies([{"name": name, "value": value, "url": room.url}])
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("meta[name=reader]")).to_have_attribute("content", str(other.pk))


def test_a_page_that_slept_through_a_new_sign_in_gets_forms_that_work_and_sends_none_again(visit):
    ann, methods = visit(make_player(chips=900)), []
    page = open_page(ann, "/accounts/password/change/")
    page.evaluate("document.querySelector('main form').submit()")  # it is refused, and so this page answers a POST
    expect(page.locator("[aria-invalid=true]").first).to_be_visible()
    wait_for(lambda: page.evaluate("window.isLive"))
    page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")
    page.on("request", lambda request: request.is_navigation_request() and methods.append(request.method))

    end_all(ann.player.pk)
    other = page.context.new_page()
    other.goto("/wallet/")
    other.get_by_label("Username").fill(ann.name)
    other.get_by_label("Password", exact=True).fill(PASSWORD)
    other.get_by_role("button", name="Sign in", exact=True).click()
    expect(other).to_have_title(re.compile("^Wallet"))
    with page.expect_event("load"):
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    assert methods == ["GET"]
