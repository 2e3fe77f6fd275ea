"""Runs the commands of docker-compose.yml behind Caddy or nginx, on loopback and without Docker."""

import os
import re
import secrets
import shlex
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import yaml

from harness.temp_servers import free_port, program, throwaway_stores
from tests.full_stack.proxies import Front, name_server, replaced, start_caddy, start_nginx
from tests.support.installation import Installation
from tests.support.live_room import ROOT

WEBS, WEB_HOSTS = ["web", "second web"], ["127.0.0.1", "127.0.0.3"]  # as containers, they differ only in address


def services(dotenv, replacements):
    """As Compose fills them in from `dotenv`, with this machine's hosts and ports."""
    text = replaced((ROOT / "docker-compose.yml").read_text(), replacements | {"$$": "$"})
    variable = r"\$\{(\w+):(?:-([^}]*)|\?[^}]*)\}"
    text = re.sub(
        variable, lambda found: dotenv[found[1]] if found[2] is None else dotenv.get(found[1], found[2]), text
    )
    return yaml.safe_load(text)["services"]


class Stack(Installation):
    def __init__(self, folder, database, name_server):
        self.folder, self.database, self.name_server = folder, database, name_server
        self.front, self.proxy, self.web_processes = Front(folder), None, {}
        self.url, self.web_port, redis_port = self.front.url, free_port(), free_port()
        self.dotenv = {
            "STEELWHEEL_URL": self.url,
            "STEELWHEEL_PROXIES": "127.0.0.1",
            "POSTGRES_PASSWORD": urlsplit(database.url).password,
            **{name: secrets.token_hex(32) for name in ("SECRET_KEY", "REDIS_PASSWORD", "STEELWHEEL_METRICS_TOKEN")},
        }
        hosts = {"@postgres": "@127.0.0.1", "@redis": "@127.0.0.1"}
        ports = {"5432": urlsplit(database.url).port, "6379": redis_port, "8000": self.web_port}
        self.services, second = (
            services(self.dotenv, hosts | ports | {"0.0.0.0": host, "//127.0.0.1": f"//{host}"}) for host in WEB_HOSTS
        )
        self.services["second web"] = second["web"]
        self.services["redis"]["command"] += ["--bind", "127.0.0.1", "--port", str(redis_port), "--dir", str(folder)]
        self.webs = [f"http://{host}:{self.web_port}" for host in WEB_HOSTS]
        environment = self.services["web"]["environment"] | self.services["redis"]["environment"]
        super().__init__(folder, **{name: value or "" for name, value in environment.items()})
        self.env["PATH"] += os.pathsep + os.path.dirname(program("pg_isready"))

    def up(self):
        self.database.stop()
        self.database.command += [*shlex.split(self.services["postgres"]["command"])[1:], "-c", "logging_collector=on"]
        self.database.start()
        with psycopg.connect(self.database.url, autocommit=True) as server:
            server.execute("CREATE DATABASE steelwheel")
        self.start_redis()
        self.run(*shlex.split(self.services["migrate"]["command"]))
        for name in [name for name in self.services if name not in ("postgres", "redis", "migrate", "caddy", *WEBS)]:
            self.start(self.services[name]["command"])
        for number in range(len(WEBS)):
            self.start_web(number)
        self.use_proxy("caddy")
        for url in self.webs:
            self.wait_until_serving(url)

    def start_redis(self):
        self.redis = self.start(shlex.join(self.services["redis"]["command"]))

    def health_check(self, name):
        form, *command = self.services[name]["healthcheck"]["test"]
        return command if form == "CMD" else ["sh", "-c", *command]

    def start_web(self, number):
        self.web_processes[number] = self.start(self.services[WEBS[number]]["command"])

    def use_proxy(self, name):
        """Caddy or nginx, in place of the other."""
        if self.proxy:
            self.stop(self.proxy)
        if name == "nginx":
            self.proxy = start_nginx(self, self.front, [url.removeprefix("http://") for url in self.webs])
        else:
            caddy = self.services["caddy"]
            self.env |= caddy["environment"] | {"STEELWHEEL_URL": f"{self.url}/"}
            lookup = {"refresh ": f"resolvers udp/{self.name_server}\nrefresh "}
            self.proxy = start_caddy(self, self.front, shlex.join(caddy["command"]), {"8000": self.web_port} | lookup)


@contextmanager
def composed(folder):
    with (
        throwaway_stores() as (database, _),
        name_server("web", WEB_HOSTS) as address,
        Stack(folder, database, address) as stack,
    ):
        stack.up()
        yield stack
