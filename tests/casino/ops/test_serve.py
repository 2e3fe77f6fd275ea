"""`manage.py serve`, run as a user runs it."""

import json
import os
import re
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from importlib.metadata import version

import httpx
import psutil
import pytest

from casino.core.http.server.request_limits import MAX_HEAD_BYTES
from harness.temp_servers import free_port
from tests.support.installation import OWN_SETTINGS, Installation
from tests.support.live_room import ROOT, wait_for
from tests.support.migrated import copy_migrated


def manage(folder, *arguments, **variables):
    env = {name: value for name, value in os.environ.items() if name not in OWN_SETTINGS}
    return subprocess.Popen(
        [sys.executable, ROOT / "manage.py", *arguments],
        env=env | {"STEELWHEEL_DATA_DIR": str(folder)} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@contextmanager
def serving(folder, *arguments, **variables):
    """Yields a browser and what the server printed. It is killed at the end, not stopped."""
    with manage(folder, "serve", "--port", "0", *arguments, **variables) as server:
        try:
            printed = ""
            while "Its data is in" not in printed:
                printed += (line := server.stdout.readline())
                assert line, printed
            url = re.search(r"http://[^/]+", printed)[0]
            with httpx.Client(base_url=url, trust_env=False, follow_redirects=True, timeout=30) as browser:
                yield browser, printed
        finally:
            server.kill()


def query(folder, statement):
    with closing(sqlite3.connect(folder / "room.sqlite3")) as database:
        return database.execute(statement).fetchall()


@pytest.mark.slow
def test_an_empty_room_is_private_and_leads_to_its_first_manager(tmp_path):
    folder = tmp_path / "new" / "room"
    with serving(folder) as (browser, printed):
        assert browser.base_url.host == "127.0.0.1"
        assert "unencrypted" not in printed
        assert browser.get("/healthz").text == "ok\n"
        assert browser.get("/").url.path == "/setup/"
        assert browser.get("/static/casino/tokens.css").status_code == 200
        assert browser.get("/", headers={"Host": "example.org"}).status_code == 400
        second = manage(folder, "serve", "--port", "0")
        assert "already running" in second.communicate()[0]
        assert second.returncode == 1
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "secret-key", folder / "room.sqlite3")]
    assert modes == [0o700, 0o600, 0o600]
    assert query(folder, "SELECT COUNT(*) FROM players_player") == [(0,)]
    with serving(folder, STEELWHEEL_URL="http://cards.example.org") as (_, again):
        assert "travel unencrypted" in again
        assert re.search(r"/setup/\?code=\w+", printed)[0] in again, "the secret key is kept"


@pytest.mark.slow
def test_the_demo_deals_both_games_apart_from_any_real_room(tmp_path):
    demo = tmp_path / "demo"
    elsewhere = {"DATABASE_URL": f"sqlite:///{tmp_path}/real.sqlite3"}
    with serving(tmp_path, "--demo", **elsewhere) as (browser, printed):
        username, password = re.search(r"as staff: (\S+) / (\S+)", printed).groups()
        browser.get("/")
        form = {"login": username, "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert "Gardena" in browser.post("/accounts/login/", data=form).text
        assert browser.get("/floor/").status_code == 200
        games = "SELECT MAX(version) FROM tables_table WHERE kind = 'cash' GROUP BY game ORDER BY game"
        began = query(demo, games)
        wait_for(lambda: all(now > then + 3 for (now,), (then,) in zip(query(demo, games), began, strict=True)))
        assert len(began) == 2
        which_room, report = manage(tmp_path, "audit", "--demo", "--json").communicate()[0].split("\n", 1)
        assert which_room == f"Using the demo room in {demo}." and json.loads(report)["ok"]
    assert [path.name for path in tmp_path.iterdir()] == ["demo"]
    assert "add --demo" in manage(tmp_path, "audit").communicate()[0]

    [(changes,)] = query(demo, "SELECT SUM(version) FROM tables_table")
    with serving(tmp_path, "--demo") as (_, again):
        assert password not in again
        wait_for(lambda: query(demo, "SELECT SUM(version) FROM tables_table")[0][0] > changes + 3)
    # A scheduled game's hour may have come.
    permanent = "kind = 'cash' AND status = 'open' AND id NOT IN (SELECT table_id FROM schedule_scheduledgame_tables)"
    assert query(demo, f"SELECT COUNT(*) FROM tables_table WHERE {permanent}") == [(4,)]


@pytest.mark.parametrize(
    ("variables", "reason"),
    [
        ({"DATABASE_URL": "postgresql:///room"}, "REDIS_URL is not set"),
        ({"REDIS_URL": "redis://127.0.0.1:1"}, "DATABASE_URL is not set"),
        ({"DATABASE_URL": "postgresql:///room", "REDIS_URL": "redis://127.0.0.1:1"}, "Set SECRET_KEY"),
        ({"STEELWHEEL_URL": "cards.example.org"}, "STEELWHEEL_URL must be"),
        ({"STEELWHEEL_URL": "https://cards.example.org/room"}, "STEELWHEEL_URL must be"),
        ({"DATABASE_URL": "postgresql://me:hunter2/x@db/room", "REDIS_URL": "redis://r"}, "DATABASE_URL must look"),
        ({"DATABASE_URL": "postgresql:///room", "REDIS_URL": "redis://:hunter2#x@r"}, "REDIS_URL must look"),
        ({"STEELWHEEL_PROXIES": "*"}, "STEELWHEEL_PROXIES must list"),
        ({"STEELWHEEL_METRICS_TOKEN": "hunter2"}, "20 or more"),
    ],
)
def test_a_faulty_configuration_is_refused_with_the_reason(tmp_path, variables, reason):
    server = manage(tmp_path, "serve", "--port", "0", **variables)
    printed = server.communicate(timeout=60)[0]
    assert reason in printed
    assert "Traceback" not in printed and "hunter2" not in printed
    assert server.returncode == 1


@pytest.mark.slow
def test_the_server_raises_its_limit_of_open_files(tmp_path):
    with Installation(tmp_path).migrated() as room:
        port = free_port()
        server = room.start(f"sh -c 'ulimit -S -n 256; exec steelwheel serve --port {port}'")
        room.wait_until_serving(f"http://127.0.0.1:{port}")
        soft, hard = psutil.Process(server.pid).rlimit(psutil.RLIMIT_NOFILE)
        assert soft == hard > 256


def test_the_version_is_steelwheels_own(tmp_path):
    assert Installation(tmp_path).manage("--version") == f"Steelwheel {version('steelwheel')}\n"


def test_an_environment_shared_with_pytables_is_refused(tmp_path):
    (tmp_path / "tables-3.10.dist-info").mkdir()
    assert "its own environment" in Installation(tmp_path, PYTHONPATH=str(tmp_path)).manage("serve", status=1)


@pytest.mark.slow
def test_an_https_address_as_people_type_it_passes_the_deployment_check(tmp_path):
    room = Installation(tmp_path, STEELWHEEL_URL=" https://Cards.example.org:443/ ")
    assert "no issues" in room.manage("check", "--deploy", "--fail-level", "WARNING")
    assert room.evaluate("from casino.settings import PUBLIC_URL as result") == "https://cards.example.org"


@pytest.mark.slow
def test_a_client_that_pauses_keeps_its_connection(tmp_path):
    copy_migrated(tmp_path / "room.sqlite3")
    with serving(tmp_path) as (browser, _), closing(HTTPConnection("127.0.0.1", browser.base_url.port)) as line:
        for pause in (0, 6):  # uvicorn would close it after five seconds
            time.sleep(pause)
            line.request("GET", "/healthz")
            assert line.getresponse().read() == b"ok\n"


@pytest.mark.slow
def test_headers_that_never_end_are_cut_off(tmp_path):
    copy_migrated(tmp_path / "room.sqlite3")
    with serving(tmp_path) as (browser, _):
        assert browser.get("/healthz", headers={"Cookie": "a" * 40_000}).status_code == 431
        with closing(HTTPConnection(browser.base_url.host, browser.base_url.port, timeout=30)) as connection:
            connection.send(b"GET /healthz HTTP/1.1\r\nCookie: ".ljust(4 * MAX_HEAD_BYTES + 1, b"a"))
            assert connection.sock.recv(12) == b"HTTP/1.1 400"
