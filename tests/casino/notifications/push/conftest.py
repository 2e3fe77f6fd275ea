import pytest
from django.test import Client

from casino.notifications.push import web_push
from harness.push_service import push_service


@pytest.fixture
def service(db, settings):
    settings.PUSH_NETWORKS = ["127.0.0.1/32"]
    with push_service() as running:
        yield running


@pytest.fixture
def turn_on(service):
    """Signs the player in on a new browser, and turns push on there."""

    def turn_on(player, **headers):
        browser = service.subscribe(web_push.public_key())
        browser.client = Client(headers=headers)
        browser.client.force_login(player)
        browser.page = browser.client.post("/accounts/push/on/", browser.address, follow=True).text
        return browser

    return turn_on
