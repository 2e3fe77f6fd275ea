import shutil

import pytest
from django.contrib.sessions.models import Session

from tests.other_browsers import drivers
from tests.other_browsers.network import Network
from tests.other_browsers.page import Page

BROWSERS = {"firefox": (drivers.firefox, ["firefox-esr"]), "webkit": (drivers.webkit, ["WebKitWebDriver", "Xvfb"])}


@pytest.fixture(scope="module", params=BROWSERS)
def driver(request, tmp_path_factory):
    start, programs = BROWSERS[request.param]
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{missing[0]} is not on PATH.")
    with start(tmp_path_factory.mktemp(request.param)) as driver:
        yield driver


@pytest.fixture
def network(room):
    with Network(room.url) as network:
        yield network
        network.shutdown()


@pytest.fixture
def page(driver, network):
    yield Page(driver, network.url)
    driver.send("Navigate", url="about:blank")
    Session.objects.all().delete()  # the browser keeps its cookies for the next test
