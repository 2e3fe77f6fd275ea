"""A real room for tests: a server process on the test database, and clients for its sockets."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx
from django.conf import settings
from django.db import connection
from django.test import Client

ROOT = Path(__file__).resolve().parents[2]


class Room:
    """Tests fill it through the factories and services, as the server shares their database."""

    def __init__(self, log):
        self.log = log
        self.processes = []
        self.env = os.environ | {
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "TEST_DATABASE": str(connection.settings_dict["NAME"]),
        }
        self.url = self.start_web()
        if not settings.EMBEDDED:
            self.start("celery", "-A", "casino", "worker", "--pool=threads", "--concurrency=2")
            self.start("celery", "-A", "casino", "beat")

    def start(self, *module, **options):
        process = subprocess.Popen(
            [sys.executable, "-m", *module],
            **{"cwd": ROOT, "env": self.env, "text": True, "stdout": self.log, "stderr": self.log} | options,
        )
        self.processes.append(process)
        return process

    def start_web(self):
        process = self.start("django", "serve", "--port", "0", stdout=subprocess.PIPE)
        first_line = process.stdout.readline()
        assert first_line, Path(self.log.name).read_text()
        return re.search(r"http://[^/]+", first_line)[0]

    def post(self, path, cookie, **data):
        token = "t" * 32
        cookies = dict([cookie, (settings.CSRF_COOKIE_NAME, token)])
        with httpx.Client(base_url=self.url, cookies=cookies, trust_env=False) as browser:
            return browser.post(path, data=data | {"csrfmiddlewaretoken": token})

    def stop(self):
        for process in self.processes:
            process.kill()
            process.communicate()


def cookie_for(player):
    """Signs the player in, and returns the session cookie's name and value."""
    client = Client()
    client.force_login(player)
    return settings.SESSION_COOKIE_NAME, client.cookies[settings.SESSION_COOKIE_NAME].value


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result
