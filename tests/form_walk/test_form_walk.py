"""Every form and button of the room, found on its pages, sent twice and from a stale page.

A message of success must mean that something changed, a refusal that nothing did, and a repeat must change nothing.
A form that shows what is stored must carry its version.
"""

import re
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.urls import get_resolver, path, resolve, reverse
from django.views.decorators.http import require_POST

from casino.auditlog.models import LogEntry
from casino.backoffice.staff_log.wording import is_whole
from harness.routes import patterns
from tests.casino.conftest import fresh_rate_limits  # noqa: F401  It also forgets the two-factor codes that were used.

from .scene import BLANKS, Scene
from .visitors import Visitor, undone_afterward

# Buttons that change nothing but the session.
STORE_NOTHING = {"account_reauthenticate"}
# Buttons that rightly act each time: each shows a secret again, and the log records every look.
ACT_AGAIN = {"download_backup", "look_into", "open_deck", "reset_link", "welcome_links"}
# Forms that edit nothing, and open with what is likely to be wanted next.
ONLY_SUGGEST = {"exports", "settlement pay"}
# What no page of the scene shows, and where it is tested.
NOT_WALKED = {
    **dict.fromkeys(["tournament_estimate", "season_example"], "It is no button, and stores nothing."),
    "account/setup.html": "tests/casino/backoffice/configuration/test_setup.py",
    "mfa/webauthn/form.html": "tests/casino/membership/test_passkeys.py",
    **dict.fromkeys(
        ["withdraw_chip_request", "chip_requests/own.html", "chip_requests/prompt.html"],
        "tests/casino/cashier/chip_requests/test_views.py",
    ),
    **dict.fromkeys(["push_on", "push_renew", "push_screen"], "tests/casino/notifications/push/test_views.py"),
    "room_action accept-time": "tests/casino/clock/test_room_time.py",
}


class Walk:
    def __init__(self, scene):
        self.scene, self.visitors = scene, [Visitor(each) for each in scene.people]
        self.found, self.acted, self.only_for_posts, self.problems = {}, set(), set(), []
        self.edit_forms = set()

    def gather(self, pages):
        """The buttons on these pages that are new to the walk, each with the first visitor who is offered it."""
        known = len(self.found)
        for page, visitor in product(pages, self.visitors):
            if (buttons := visitor.open(page)) is None:
                self.only_for_posts.add(resolve(page).view_name)
            for button in buttons or ():
                key = (button.address, button.name, str(button.inputs.get("subject") or button.inputs.get("status")))
                self.found.setdefault(key, (visitor, filled_in(button, self.scene.typed)))
        return list(self.found.values())[known:]

    def press(self, visitor, button, when, stale=True):
        """A stale page may name something that is gone, or no longer allowed."""
        result = visitor.press(button)
        self.check(result.status < 400 or (stale and result.status in (403, 404)), button, when, "fails", result)
        self.check(result.changed or not result.claimed, button, when, "claims what it did not do", result)
        self.check(not (result.changed and result.refused), button, when, "refuses, and yet acts", result)
        return result

    def check(self, holds, button, when, fault, result):
        if not holds:
            self.problems.append(f"{button.name} ({button.address}), {when}, {fault}: {result}")

    def send_each(self, buttons):
        """Twice, and then each other button about the same thing, from the page that it has outdated."""
        logged = LogEntry.objects.latest("pk").pk
        for visitor, button in buttons:
            with undone_afterward(self.visitors):
                if not self.press(visitor, button, "sent once", stale=False).changed:
                    continue
                self.acted.add(button.name)
                unworded = [str(each) for each in LogEntry.objects.filter(pk__gt=logged) if not is_whole(each)]
                self.check(not unworded, button, "sent once", "logs less than its sentence needs", unworded)
                with undone_afterward(self.visitors):
                    again = self.press(visitor, button, "sent twice", stale=False)
                self.check(not again.changed or button.name in ACT_AGAIN, button, "sent twice", "acts again", again)
                self.check_version(visitor, button)
                others = [each for each in buttons if each[1] is not button and each[1].subject == button.subject]
                self.send_stale(others, f"after {button.name}")

    def check_version(self, visitor, button):
        """After a press. A form that now opens with other values is one that edits, and its old page is stale."""
        if not button.fields or button.name in self.edit_forms | ONLY_SUGGEST:
            return
        same = [
            each for each in visitor.open(button.page) if (each.address, each.name) == (button.address, button.name)
        ]
        if not same or button.fields in [each.fields for each in same]:
            return
        self.edit_forms.add(button.name)
        with undone_afterward(self.visitors):
            result = self.press(visitor, replace(button, inputs=button.inputs | button.fields), "sent untouched")
        versioned = any(name.startswith("version-") for name in button.inputs)
        self.check(versioned, button, "which edits", "carries no version", result)
        self.check(not result.changed, button, "sent untouched from its old page", "undoes a change", result)

    def send_stale(self, buttons, when):
        for visitor, button in buttons:
            with undone_afterward(self.visitors):
                self.press(visitor, button, when)

    @property
    def names(self):
        return {button.name for _, button in self.found.values()}

    def missed(self):
        """What the routes and the templates have, and no page of the scene showed."""
        reached = self.names.union(
            {name.split()[0] for name in self.names}, *(each.templates for each in self.visitors)
        )
        wanted, folder = set(self.only_for_posts), settings.BASE_DIR / "templates"
        for template in folder.rglob("*.html"):
            source = template.read_text()
            if re.search(r'csrf_token|method="post"|parts/form.html', source):
                wanted.add(template.relative_to(folder).as_posix())
            for route, action in re.findall(
                r"""(?:action|hx-post|data-order)="{% url '([\w:]+)'[^%']*(?:'([\w-]+)')?""", source
            ):
                wanted.add(f"{route} {action}".strip())
        return wanted - reached


def pages(scene):
    for name, parameters in patterns(get_resolver()):
        if not name.startswith("api:"):
            for values in product(*(scene.values.get(each, ["1"]) for each in parameters)):
                yield reverse(name, kwargs=dict(zip(parameters, values, strict=True)))
    yield from scene.other_pages


def filled_in(button, typed):
    blanks = {name: [BLANKS[name]] for name, values in button.inputs.items() if name in BLANKS and not any(values)}
    button.inputs = button.inputs | blanks | {name: [value] for name, value in typed.get(button.name, {}).items()}
    return button


@pytest.mark.slow
def test_every_button_twice_and_from_a_stale_page(db, monkeypatch, settings, tmp_path):
    settings.BACKUP_DIR = tmp_path
    settings.BACKUPS_KEPT = 7  # none has been downloaded, so the lobby shows the first steps
    settings.ACCOUNT_RATE_LIMITS = False
    settings.ACCOUNT_REAUTHENTICATION_TIMEOUT = 24 * 3600
    settings.MFA_TOTP_TOLERANCE = 120  # a code typed at the start lasts for an hour
    scene = Scene(monkeypatch)
    walk = Walk(scene)
    walk.send_each(buttons := walk.gather(pages(scene)))
    for interlude in scene.interludes():
        with undone_afterward(walk.visitors):
            walk.send_each(walk.gather(interlude()))
    scene.move_on()
    walk.send_stale(buttons, "when all is over")

    walk.problems += [f"{name} never acts. What must be typed?" for name in walk.names - walk.acted - STORE_NOTHING]
    walk.problems += [f"No page of the scene shows {name}." for name in walk.missed() - NOT_WALKED.keys()]
    if walk.problems:
        pytest.fail("\n".join(walk.problems), pytrace=False)
    assert {"edit_table", "edit_series", "room_settings", "marker limit", "settle_up note"} <= walk.edit_forms


urlpatterns = [
    path("new/<int:thing_id>/", login_not_required(require_POST(lambda request: HttpResponse())), name="new")
]


@pytest.mark.urls(__name__)
def test_a_new_route_is_missed_until_a_page_shows_its_button(db):
    walk = Walk(scene := SimpleNamespace(people=[None], values={}, other_pages=[]))
    walk.gather(pages(scene))
    assert "new" in walk.missed()
