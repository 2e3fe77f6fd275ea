"""A host on a phone, from an empty room."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from casino.membership.services import setup_path, sign_up
from casino.players.models import Invitation, Player
from tables.models import Sitting
from tables.schedule.models import ScheduledGame
from tables.schedule.services import games, reservations
from tables.seats import seating
from tables.waitlist import services as waitlist
from tables.waitlist.models import WaitlistSpot
from tests.casino.cashier.cage import draw
from tests.support.factories import PASSWORD
from tests.support.live_room import wait_for

AUTHENTICATOR = {"protocol": "ctap2", "transport": "internal", "hasResidentKey": True, "hasUserVerification": True}
GUESTS, BUY_IN = 25, 400


class Host:
    """Counts each button and link that they tap."""

    def __init__(self, visitor, site):
        self.visitor, self.page, self.site, self.taps = visitor, visitor.page, site, 0
        self.device = self.page.context.new_cdp_session(self.page)
        self.device.send("WebAuthn.enable")
        self.authenticator = self.device.send("WebAuthn.addVirtualAuthenticator", {"options": AUTHENTICATOR})
        self.unlock(True)

    def unlock(self, works):
        self.device.send("WebAuthn.setUserVerified", self.authenticator | {"isUserVerified": works})

    def tap(self, name, role="button"):
        self.page.wait_for_load_state()
        self.page.get_by_role(role, name=name).first.click()
        self.taps += 1

    def fill(self, typed):
        for label, text in typed.items():
            self.page.get_by_label(label).first.fill(text)


@pytest.fixture
def host(visit, room):
    return Host(visit(Player(), signed_in=False), room.url.replace("127.0.0.1", "localhost"))  # a passkey needs a name


def test_from_an_empty_room_to_25_seated_in_13_taps(host, visit):
    set_up(host)
    link = invite_to_a_game(host)
    host.tap("Lobby", "link")
    host.tap("Give out chips", "link")
    host.fill({"Credit limit in chips": "2,000"})
    host.tap("Set it for everyone")
    expect(host.page.locator(".notice.success")).to_be_visible()

    guest = visit(Player(), signed_in=False)
    guest.page.goto(link)
    expect(guest.page.locator(".invited-to")).to_contain_text("No limit, ante 10")
    guest.page.get_by_label("Full name").fill("A Guest")
    guest.page.get_by_label("Username").fill("guest0")
    guest.page.get_by_label("Password").fill(PASSWORD)
    guest.press("Show")
    expect(guest.page.get_by_label("Password")).to_have_attribute("type", "text")
    guest.press("Join the room")
    expect(guest.page.get_by_role("heading", name="You are on the list")).to_be_visible()
    for number in range(1, GUESTS):
        sign_up(username=f"guest{number}", password=PASSWORD, token=Invitation.objects.get().token)
    host.tap("Players", "link")
    host.tap("Approve those ticked")
    expect(guest.page.get_by_role("heading", name="Friday game")).to_be_visible()
    fill_the_tables()
    assert Sitting.objects.current().count() == GUESTS
    assert host.taps == 13

    sign_in_again(host)


def set_up(host):
    host.page.goto(host.site + setup_path())
    host.fill({"Room name": "The Cellar", "Username": "host", "Password": PASSWORD})
    host.tap("Open the room")
    host.tap("Add a passkey")
    host.tap("I have saved them", "link")


def invite_to_a_game(host):
    host.tap("Schedule a game", "link")
    day = timezone.localdate() + timedelta(days=2)
    host.fill({"Name": "Friday game", "Date": day.isoformat(), "Seats": "7"})
    host.tap("Publish")
    host.tap("Lobby", "link")
    host.tap("Share the link")
    host.tap("Copy")
    return host.page.get_by_label("Link", exact=True).input_value()


def fill_the_tables():
    """What the guests do for themselves, while the room's clock opens the tables."""
    game, guests = ScheduledGame.objects.get(), list(Invitation.objects.get().players.order_by("pk"))
    for guest in guests[:7]:
        reservations.reserve(game_id=game.pk, player_id=guest.pk)
    with games.locked(game.pk) as locked:
        locked.starts_at = timezone.now()
        games.save(locked)
    table = wait_for(game.tables.first)
    for guest in guests[7:]:
        waitlist.join(table_id=table.pk, player_id=guest.pk)
    for guest in guests:
        spot = wait_for(WaitlistSpot.objects.held().filter(player=guest).first)
        draw(guest, BUY_IN)
        seating.sit(table_id=spot.table_id, player_id=guest.pk, seat=spot.seat, amount=BUY_IN, key="first")


def sign_in_again(host):
    page = host.page
    page.goto(f"{host.site}/accounts/passkeys/add/")
    host.tap("Add a passkey")
    expect(page.get_by_role("alert")).to_contain_text("already has a passkey")
    page.goto("about:blank")
    page.context.clear_cookies()
    page.goto(f"{host.site}/settings/")
    host.fill({"Username": "host", "Password": PASSWORD})
    host.tap("Sign in")
    host.unlock(False)
    host.tap("Use your passkey")
    expect(page.get_by_role("alert")).to_contain_text("Try again")
    host.unlock(True)
    host.tap("Use your passkey")
    expect(page.get_by_role("radio", name="A club")).to_be_checked()
