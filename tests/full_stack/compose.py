"""Runs the commands of docker-compose.yml behind deploy/nginx.conf, on loopback and without Docker."""

import os
import re
import secrets
import shlex
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import yaml

from harness.temp_servers import free_port, program, throwaway_stores
from tests.support.installation import Installation
from tests.support.live_room import ROOT

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def replaced(text, replacements):
    """All at once, so that no new port is taken for an old one."""
    return re.sub("|".join(map(re.escape, replacements)), lambda found: str(replacements[found[0]]), text)


def services(dotenv, replacements):
    """As Compose fills them in from `dotenv`, with this machine's hosts and ports."""
    text = replaced((ROOT / "docker-compose.yml").read_text(), replacements | {"$$": "$"})
    variable = r"\$\{(\w+):(?:-([^}]*)|\?[^}]*)\}"
    text = re.sub(
        variable, lambda found: dotenv[found[1]] if found[2] is None else dotenv.get(found[1], found[2]), text
    )
    return yaml.safe_load(text)["services"]


class Stack(Installation):
    def __init__(self, folder, database):
        self.folder, self.database = folder, database
        self.tls_port, self.plain_port, redis_port, *self.ports = (free_port() for _ in range(7))
        self.url = f"https://localhost:{self.tls_port}"
        self.dotenv = {
            "STEELWHEEL_URL": self.url,
            "STEELWHEEL_PROXIES": "127.0.0.1",
            "POSTGRES_PASSWORD": urlsplit(database.url).password,
            **{name: secrets.token_hex(32) for name in ("SECRET_KEY", "REDIS_PASSWORD", "STEELWHEEL_METRICS_TOKEN")},
        }
        hosts = {"@postgres": "@127.0.0.1", "@redis": "@127.0.0.1", "0.0.0.0": "127.0.0.1"}
        ports = {"5432": urlsplit(database.url).port, "6379": redis_port}
        self.services, second = (services(self.dotenv, hosts | ports | {"8000": port}) for port in self.ports[:2])
        self.services["second web"] = second["web"]
        self.services["redis"]["command"] += ["--bind", "127.0.0.1", "--port", str(redis_port), "--dir", str(folder)]
        self.webs = [f"http://127.0.0.1:{port}" for port in self.ports[:2]]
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
        for name in [name for name in self.services if name not in ("postgres", "redis", "migrate")]:
            self.start(self.services[name]["command"])
        self._start_nginx()
        for url in self.webs:
            self.wait_until_serving(url)

    def start_redis(self):
        self.redis = self.start(shlex.join(self.services["redis"]["command"]))

    def health_check(self, name):
        form, *command = self.services[name]["healthcheck"]["test"]
        return command if form == "CMD" else ["sh", "-c", *command]

    def _start_nginx(self):
        folder = self.folder
        self.run(
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"),
            *("-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"),
            *("-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"),
        )
        site = replaced(
            (ROOT / "deploy/nginx.conf").read_text(),
            {f":{8000 + n}": f":{port}" for n, port in enumerate(self.ports)}
            | {"listen 80": f"listen 127.0.0.1:{self.plain_port}", "listen 443": f"listen 127.0.0.1:{self.tls_port}"}
            | {"/etc/letsencrypt/live/cards.example.org": folder, "/var/log/nginx/error.log": "stderr"}
            | {"https://cards.example.org": self.url, "cards.example.org": "localhost"},
        )
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}} http {{ {scratch}\n{site} }}"
        )
        self.start(f"{NGINX} -e stderr -p {folder} -c nginx.conf")


@contextmanager
def composed(folder):
    with throwaway_stores() as (database, _), Stack(folder, database) as stack:
        stack.up()
        yield stack
