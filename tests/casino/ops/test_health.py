import threading
import time
from types import SimpleNamespace

import pytest

from casino.clock import outages
from casino.clock.models import Downtime
from casino.ops import health

TOKEN = "a-token-of-twenty-characters"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(health, "TIMEOUT_SECONDS", 30)
    monkeypatch.setattr(outages, "STOPPED_SECONDS", 60)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("age", "status", "clock"), [(None, 503, "stopped"), (600, 503, "stopped"), (-600, 503, "stopped"), (1, 200, "ok")]
)
def test_a_room_is_ready_while_its_clock_runs(client, caplog, age, status, clock):
    if age:
        Downtime.objects.create(pk=1, ticked_at=time.time() - age)
    response = client.get("/readyz", headers={"host": "any-name"})
    assert (response.status_code, response.json()["database"], response.json()["clock"]) == (status, "ok", clock)
    assert caplog.text == ""


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("ahead", "clock"), [(0, "ok"), (600, "skewed"), (-600, "skewed")])
def test_a_host_whose_time_is_not_the_databases_is_not_ready(settings, monkeypatch, ahead, clock):
    Downtime.objects.create(pk=1, ticked_at=time.time())
    settings.EMBEDDED = False
    monkeypatch.setattr(health, "_redis", health.BackgroundCheck(lambda: None))
    monkeypatch.setattr(health, "sql", SimpleNamespace(select=lambda statement: [(time.time() - ahead,)]))
    assert health.readiness().items() >= {"ready": clock == "ok", "clock": clock}.items()


def test_a_failure_is_reported_without_its_words(client, monkeypatch):
    monkeypatch.setattr(health, "_last_tick", health.BackgroundCheck(lambda: {}["db.internal"]))
    response = client.get("/readyz")
    assert (response.status_code, response.json()["database"]) == (503, "failed")
    assert "db.internal" not in response.text


def test_a_server_that_hangs_is_asked_once(client, monkeypatch):
    asked, release = [], threading.Event()
    monkeypatch.setattr(health, "_last_tick", health.BackgroundCheck(lambda: asked.append(1) or release.wait()))
    monkeypatch.setattr(health, "TIMEOUT_SECONDS", 0.01)
    assert {client.get("/readyz").json()["database"] for _ in range(5)} == {"no answer"}
    release.set()
    assert asked == [1]


@pytest.mark.django_db(transaction=True)
def test_metrics_are_off_without_a_token_and_need_it(client, settings):
    assert client.get("/metrics", headers={"authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    for wrong in ("", "Bearer ", f"Bearer {TOKEN}x", "Bearer é"):
        assert client.get("/metrics", headers={"authorization": wrong}).status_code == 401
    text = client.get("/metrics", headers={"authorization": f"bearer {TOKEN}"}).text
    assert 'steelwheel_room_tables{status="frozen"} 0.0' in text
    assert "steelwheel_room_sweep_age_seconds +Inf" in text
