import json

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import CHROMIUM, PHONE, Visitor
from tests.support.live_room import cookie_for

expect.set_options(timeout=20_000)

UNGUARDED = {"tapGuard": False, "confirmFold": False}  # a test is quicker than any finger, and means what it presses


@pytest.fixture(scope="module")
def browser(running_room):
    """It lasts only a module, because its event loop would get in the way of async tests."""
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Django takes Playwright's idle loop for async code
        yield playwright.chromium.launch(executable_path=CHROMIUM)
        connections.close_all()


@pytest.fixture
def visit(browser, room):
    """Opens a browser of their own for a player. An error in any console fails the test."""
    contexts, errors = [], []

    def note_error(message):
        if message.type == "error":
            errors.append(f"{message.text} ({message.location['url']})")

    def visit(player, size=PHONE, signed_in=True, guarded=False):
        stored = [] if guarded else [{"name": "preferences", "value": json.dumps(UNGUARDED)}]
        context = browser.new_context(
            locale="en-GB",
            base_url=room.url,
            viewport=size,
            reduced_motion="reduce",
            storage_state={"origins": [{"origin": room.url, "localStorage": stored}]},
        )
        contexts.append(context)
        context.on("console", note_error)
        context.on("weberror", lambda event: errors.append(event.error.stack))
        if signed_in:
            name, value = cookie_for(player)
            context.add_cookies([{"name": name, "value": value, "url": room.url}])
        return Visitor(player, context.new_page())

    yield visit
    seen = list(errors)
    for context in contexts:
        context.close()
    assert seen == []
