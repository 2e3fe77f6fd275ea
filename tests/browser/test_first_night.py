"""A host on a phone, from an empty room."""

from playwright.sync_api import expect

from casino.membership.services import setup_path
from casino.players.models import Player
from tests.support.factories import PASSWORD

AUTHENTICATOR = {"protocol": "ctap2", "transport": "internal", "hasResidentKey": True}


def test_a_host_sets_up_a_club_and_signs_in_with_a_passkey(visit, room):
    host = visit(Player(username="host"), signed_in=False)
    page, site = host.page, room.url.replace("127.0.0.1", "localhost")  # a passkey belongs to a name
    device = page.context.new_cdp_session(page)
    device.send("WebAuthn.enable")
    options = AUTHENTICATOR | {"hasUserVerification": True, "isUserVerified": True}
    authenticator = device.send("WebAuthn.addVirtualAuthenticator", {"options": options})

    page.goto(site + setup_path())
    page.get_by_label("Room name").fill("The Cellar")
    page.get_by_label("Username").fill("host")
    page.get_by_label("Password").fill(PASSWORD)
    host.press("Show")
    expect(page.get_by_label("Password")).to_have_attribute("type", "text")
    host.press("Open the room")
    host.press("Add a passkey")
    page.get_by_role("link", name="I have saved them").click()

    page.goto(f"{site}/accounts/passkeys/add/")
    host.press("Add a passkey")
    expect(page.get_by_role("alert")).to_contain_text("already has a passkey")
    page.goto(f"{site}/accounts/two-factor/")

    page.context.clear_cookies()
    page.goto(f"{site}/settings/")
    page.get_by_label("Username").fill("host")
    page.get_by_label("Password").fill(PASSWORD)
    host.press("Sign in")
    device.send("WebAuthn.setUserVerified", authenticator | {"isUserVerified": False})
    host.press("Use your passkey")
    expect(page.get_by_role("alert")).to_contain_text("Try again")
    device.send("WebAuthn.setUserVerified", authenticator | {"isUserVerified": True})
    host.press("Use your passkey")
    expect(page.get_by_role("radio", name="A club")).to_be_checked()
