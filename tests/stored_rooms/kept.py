"""What a room that was stored after 0.1.0 must still show, answer and decrypt."""

from tests.support.factories import totp_code
from tests.support.installation import signed_in
from tests.support.passkeys import SECOND_STEP

IN_THE_ROOM = """
from tests.stored_rooms.evening import secrets
from tests.support.passkeys import Device, sign_in
result = secrets(), sign_in({passkey!r}, Device()).get("/log/").status_code
"""


def assert_everything_is_kept(room, url, facts, api):
    for address, then in facts["answers"].items():
        assert as_much_as(then, api(address)) == then, address
    assert room.evaluate(IN_THE_ROOM.format(**facts)) == [facts["secrets"], 200]
    with signed_in(url, facts["manager"], facts["password"]) as browser:
        form = {"code": totp_code(facts["totp_secret"]), "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post(SECOND_STEP, data=form)
        for page, words in facts["staff_pages"].items():
            assert words in browser.get(page).raise_for_status().text, page


def as_much_as(then, now):
    """Leaves out the fields that the API has gained since, and the rows that a list has."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_much_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list):
        return list(map(as_much_as, then, now))
    return now
