"""A page in Firefox or WebKit, as its user works it."""

import json

from tests.other_browsers.drivers import DriverError
from tests.support.factories import PASSWORD
from tests.support.live_room import wait_for

PATIENCE_SECONDS = 60
UNGUARDED = {"tapGuard": False, "confirmFold": False}
FIND = """
    const [selector, name] = arguments;
    const nameOf = (each) => each.getAttribute("aria-label") ?? each.innerText.replace(/\\s+/g, " ").trim();
    const usable = (each) => !each.matches(":disabled") && each.getClientRects().length;
    const all = document.readyState === "complete" ? [...document.querySelectorAll(selector)] : [];
    return all.find((each) => usable(each) && (!name || nameOf(each).startsWith(name)));
"""
# The page was redrawn or replaced between finding an element and using it, so nothing was pressed.
MOVED_ON = {"stale element reference", "no such element", "element click intercepted", "element not interactable"}


class Page:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def goto(self, path):
        self.driver.send("Navigate", url=self.url + path)

    def back(self):
        self.driver.send("Back")

    def run(self, script, *arguments):
        return self.driver.send("ExecuteScript", script=script, args=arguments)

    def text(self, selector="body"):
        """Firefox answers null, too, if the page goes away meanwhile."""
        return self.run("return document.querySelector(arguments[0])?.textContent", selector) or ""

    def count(self, selector):
        return self.run("return document.querySelectorAll(arguments[0]).length", selector)

    def wait_until(self, condition):
        def holds():
            try:
                return condition()
            except DriverError as error:
                if error.args[0] not in MOVED_ON and "unload" not in error.args[1]:
                    raise
                return False

        try:
            return wait_for(holds, PATIENCE_SECONDS)
        except AssertionError as error:
            error.add_note(f"The page says: {self.run('return document.body.innerText')}")
            raise

    def shows(self, words, selector="body"):
        self.wait_until(lambda: words in self.text(selector))

    def press(self, name):
        """Presses the button or link whose name starts so."""
        self.wait_until(lambda: self.use("ElementClick", "button, a", name))

    def type(self, selector, text):
        self.wait_until(lambda: self.use("ElementSendKeys", selector, "", text=text))

    def use(self, command, selector, name, **parameters):
        if element := self.run(FIND, selector, name):
            (reference,) = element.values()
            self.driver.send(command, id=reference, **parameters)
        return element

    def sign_in(self, player):
        self.goto("/accounts/login/")
        self.run("localStorage.setItem('preferences', arguments[0])", json.dumps(UNGUARDED))
        self.type("[name=login]", player.username)
        self.type("[name=password]", PASSWORD)
        self.press("Sign in")
        self.shows("Lobby", "h1")
