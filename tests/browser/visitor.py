"""The table page, as a player uses it."""

import re
import shutil

from playwright.sync_api import expect

from casino.players.actors import SYSTEM
from tables.services import change_table
from tests.support.factories import PASSWORD, make_table, seat_players
from tests.support.live_room import wait_for

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # the first needs far less CPU
PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1440, "height": 900}


class Visitor:
    def __init__(self, player, page):
        self.player, self.name, self.page = player, player.username, page
        self.action_panel = page.get_by_role("region", name="Your hand and actions")
        self.dialog = page.get_by_role("dialog")
        self.turn = page.locator("fieldset:enabled")
        self.cards = page.locator(".own .card")
        self.amount = page.get_by_role("textbox", name="Bet amount")
        self.result = self.action_panel.locator(".result")
        self.banners = page.locator(".banners")

    def open(self, table):
        self.page.goto(table.get_absolute_url())
        expect(self.page.locator(".seat")).to_have_count(table.seats)
        return self

    def sign_in_at(self, table):
        self.page.goto(table.get_absolute_url())
        self.page.get_by_label("Username").fill(self.name)
        self.page.get_by_label("Password", exact=True).fill(PASSWORD)
        self.press("Sign in")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        """A page shows its buttons before its scripts have run, so this waits for them, and for the next page's."""
        self.page.wait_for_load_state()
        self.button(name).click()
        self.page.wait_for_load_state()

    def choose(self, option):
        self.press("Your seat")
        self.dialog.get_by_role("button", name=option).click()

    def buy_in(self, seat, amount):
        self.press(f"Sit in seat {seat}")
        self.dialog.get_by_role("textbox").fill(f"{amount:,}")
        self.press(f"Sit down with {amount:,}")
        expect(self.dialog).to_be_hidden()

    def seat(self, number):
        return self.page.locator(f'.seat[data-seat="{number}"]')

    def hand(self):
        expect(self.cards).to_have_count(5)
        return [card.get_attribute("aria-label") for card in self.cards.all()]

    def discard(self, cards):
        for card in cards:
            self.press(f"Discard {card}")

    def numbers(self, selector):
        return [int(re.sub(r"\D", "", text)) for text in self.page.locator(selector).all_inner_texts()]


def to_act(visitors):
    return wait_for(lambda: next((visitor for visitor in visitors if visitor.turn.count()), None))


def each_presses(visitors, name, times=None):
    for _ in range(times or len(visitors)):
        to_act(visitors).press(name)


def dealt_table(visit, wallet=0, guarded=False, **settings):
    """Three players with 1,000 chips each, in their first hand."""
    table = make_table(**{"pause_seconds": 0, "turn_seconds": 120} | settings)
    visitors = [visit(player, guarded=guarded).open(table) for player in seat_players(table, [1000] * 3, wallet)]
    to_act(visitors)
    return table, visitors


def hold_the_result(table):
    change_table(actor=SYSTEM, table_id=table.pk, pause_seconds=30)
