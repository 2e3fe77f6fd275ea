"""A room as its operator has it: the real settings, the installed commands, and one log for all its processes."""

import gzip
import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from pprint import saferepr
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import psycopg
from django.conf import settings

from casino.ops.backup import archive
from harness.temp_servers import free_port
from tests.support.live_room import ROOT, wait_for
from tests.support.migrated import copy_migrated, load_migrated
from tests.support.table_client import Client

OWN_SETTINGS = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL", "SECRET_KEY")
PRELUDE = """
import json, os
from tests.support import factories
from tests.support.factories import *
factories.serial = count(os.getpid() * 100)
"""
SEAT_THREE = """
from tests.support.live_room import cookie_for
table = make_table(pause_seconds=0, turn_seconds=300)
players = seat_players(table, [500] * 3)
result = table.pk, [cookie_for(player) for player in players]
"""


class Installation:
    def __init__(self, folder, cwd=ROOT, **variables):
        folder.mkdir(exist_ok=True)
        self.cwd, self.log = cwd, folder / "log"
        self.data = folder / "data"
        self.env = {name: value for name, value in os.environ.items() if name not in OWN_SETTINGS} | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "STEELWHEEL_DATA_DIR": str(self.data),
            "PYTHONUNBUFFERED": "1",
            **variables,
        }
        self.processes, self.clients = [], []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for client in self.clients:
            client.socket.close()
        while self.processes:
            self.processes[-1].kill()
            self.processes.pop().wait()

    def migrated(self):
        """Spares a test that is not about the first start the time that its migrations take."""
        if url := self.env.get("DATABASE_URL"):
            load_migrated(url)
        else:
            self.data.mkdir(mode=0o700, exist_ok=True)
            copy_migrated(self.data / "room.sqlite3")
        self.manage("migrate")  # which saves the key
        return self

    def unpack(self, stored):
        """Gives it the database of a stored room, as that version left it."""
        self.data.mkdir()
        (self.data / "room.sqlite3").write_bytes(gzip.decompress((stored / "room.sqlite3.gz").read_bytes()))

    def run(self, *command, status=0):
        """Returns what it printed, but for the line that names the room."""
        done = subprocess.run(command, cwd=self.cwd, env=self.env, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + re.sub(r"\AUsing the .*\n", "", done.stderr)

    def manage(self, *arguments, status=0):
        return self.run("steelwheel", *arguments, status=status)

    def evaluate(self, code):
        """Runs Python in the room, and returns what it calls `result`."""
        return json.loads(self.manage("shell", "-v0", "-c", f"{PRELUDE}\n{code}\nprint(json.dumps(result))"))

    def query(self, statement):
        url = self.env.get("DATABASE_URL")
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.data / "room.sqlite3")) as database:
            cursor = database.execute(statement)
            rows = cursor.fetchall() if cursor.description else None
            database.commit()
            return rows

    def start(self, command):
        with self.log.open("a") as log:
            process = subprocess.Popen(shlex.split(command), cwd=self.cwd, env=self.env, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def stop(self, process):
        self.processes.remove(process)
        process.kill()
        process.wait()

    def serve(self):
        port = free_port()
        self.start(f"steelwheel serve --port {port}")
        return self.wait_until_serving(f"http://127.0.0.1:{port}")

    def wait_until_serving(self, url):
        def answers():
            assert all(process.poll() is None for process in self.processes), self.log.read_text()
            with suppress(httpx.TransportError):
                return get(f"{url}/healthz").is_success

        wait_for(answers, seconds=120)
        return url

    def seat_three(self):
        """Returns what `connect` needs."""
        return self.evaluate(SEAT_THREE)

    def connect(self, url, seated):
        table_id, cookies = seated
        clients = [Client(url, SimpleNamespace(pk=table_id), None, cookie) for cookie in cookies]
        self.clients += clients
        return clients


@contextmanager
def new_database(name):
    """The address of an empty one on the tests' PostgreSQL server."""

    def execute(statement):
        with psycopg.connect(settings.DATABASE_URL, autocommit=True) as server:
            server.execute(statement)

    execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(settings.DATABASE_URL)._replace(path=f"/{name}").geturl()
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")


def get(url, **headers):
    """For plain HTTP. Loading the certificates would cost more than the request, and waiting makes hundreds."""
    assert url.startswith("http:")
    return httpx.get(url, headers=headers, trust_env=False, verify=False, timeout=30)


@contextmanager
def signed_in(url, username, password):
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as browser:
        browser.get("/accounts/login/")
        form = {"login": username, "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post("/accounts/login/", data=form).status_code == 302
        yield browser


def rows_in(backup):
    """Every value but the dealer's columns, which a restore rewrites when it changes the decks."""
    dealers = {("tables.table", field) for field in ("state", "version", "due_at", "look_at", "waitlist_due")}
    return sorted(
        (batch.model, repr(row[0]), field, saferepr(value))  # it sorts keys, which PostgreSQL reorders in JSON
        for batch in archive.read(backup)
        for row in batch.rows
        for field, value in zip(batch.fields, row, strict=True)
        if (batch.model, field) not in dealers
    )
