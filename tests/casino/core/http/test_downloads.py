import asyncio
import os
import sys
import threading
import time
from contextlib import aclosing
from functools import partial

import psutil
import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test import AsyncClient, AsyncRequestFactory
from django.urls import reverse

from casino.accounting.reports import base as reports
from casino.core.errors import Busy
from casino.core.http import downloads, export_worker
from casino.core.http.downloads import ExportWorkers, File
from casino.players.models import Player
from gameplay.history import downloads as history
from tests.casino.accounting.api.calling import busy_day, make_key, problem
from tests.support.factories import make_staff

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def long(monkeypatch):
    """Every file counts as long, and workers use the test's database."""
    monkeypatch.setattr(downloads, "SHORT_SECONDS", -1)
    monkeypatch.setenv("TEST_DATABASE", str(connection.settings_dict["NAME"]))


def own_pid():
    yield b"%d " % os.getpid()


def endless():
    while True:
        yield b"%d " % os.getpid() * 10_000


def policies():
    yield b"%d %d " % (os.nice(0), os.sched_getscheduler(0))
    while time.process_time() <= export_worker.FULL_PRIORITY_SECONDS:
        pass
    yield b""
    yield b"%d " % os.sched_getscheduler(0)
    sys.stdout.buffer.flush()
    os._exit(0)  # on a busy machine an orderly end would now take long


def failing(secret):
    yield b"the first half"
    raise ValueError(secret)


def send(write, workers=None):
    return (workers or ExportWorkers(1)).send(AsyncRequestFactory().get("/"), File("a.txt", "text/plain", write))


async def body(response):
    return b"".join([piece async for piece in response])


def test_a_file_that_is_known_to_be_long_is_not_tried_in_the_web_process():
    with pytest.raises(Busy):
        ExportWorkers(0).send(AsyncRequestFactory().get("/"), File("a.txt", "text/plain", own_pid, long=True))


def test_a_short_file_needs_no_export_worker(monkeypatch):
    monkeypatch.setattr(downloads, "SHORT_SECONDS", 60)
    assert int(async_to_sync(body)(send(own_pid, ExportWorkers(0)))) == os.getpid()


@pytest.mark.parametrize("leaves", ["between pieces", "while waiting"])
def test_a_reader_who_leaves_frees_the_worker_and_its_slot(long, leaves):
    workers = ExportWorkers(1)
    response = send(endless, workers)

    async def read_a_little():
        async with aclosing(aiter(response)) as pieces:
            process = psutil.Process(int((await anext(pieces)).split()[0]))
            with pytest.raises(Busy):
                await asyncio.to_thread(send, endless, workers)
            if leaves == "while waiting":
                reader = asyncio.create_task(body(pieces))
                await asyncio.sleep(0)
                reader.cancel()
                await asyncio.wait([reader])
        return process

    assert not async_to_sync(read_a_little)().is_running()
    assert send(endless, workers).status_code == 200


@pytest.mark.slow
def test_a_worker_starts_at_a_low_priority_and_takes_the_lowest_once_its_file_is_long(long):
    niceness, *policy = map(int, async_to_sync(body)(send(policies)).split())
    assert niceness >= export_worker.NICENESS and policy == [os.SCHED_OTHER, os.SCHED_IDLE]


def test_a_worker_that_fails_cuts_the_download_and_quotes_nothing(long, capfd):
    with pytest.raises(ChildProcessError):
        async_to_sync(body)(send(partial(failing, "AsKs")))
    log = capfd.readouterr().err
    assert "A download failed.\nValueError" in log and "AsKs" not in log


@pytest.fixture
def downloaders():
    """A client for each of the addresses that send a file."""
    player, staff, api = AsyncClient(), AsyncClient(), {"Authorization": f"Bearer {make_key()}"}
    player.force_login(Player.objects.get(pk=busy_day(days_ago=2)["players"]))
    staff.force_login(make_staff())
    return {
        "hands": partial(player.get, reverse("download_hands")),
        "report": partial(staff.get, "/accounting/reports/player-roll-forward/?csv=1&names=on"),
        "pack": partial(staff.get, reverse("month_end_pack", query={"export": "xero"})),
        "export": partial(staff.get, reverse("export", args=["beancount"])),
        "api": partial(AsyncClient().get, "/api/v1/exports/journal/", headers=api),
    }


@pytest.mark.slow(on_both=True)
def test_a_worker_writes_the_same_file(long, downloaders, monkeypatch):
    def fetch():
        return [async_to_sync(body)(async_to_sync(get)()) for get in downloaders.values()]

    by_workers = fetch()
    monkeypatch.setattr(downloads, "SHORT_SECONDS", 60)
    assert by_workers == fetch() and min(map(len, by_workers)) > 300


def test_everyone_is_told_when_every_export_worker_is_busy(long, downloaders, monkeypatch):
    for sender in (reports.download, history.send):
        monkeypatch.setattr(sender.__self__, "_slots", threading.Semaphore(0))
    refusal = async_to_sync(downloaders.pop("api"))()
    assert "long downloads" in problem(refusal, 503, "unavailable") and refusal["Retry-After"] == "60"
    for get in downloaders.values():
        assert "long downloads" in async_to_sync(get)(follow=True).text
