"""Starts Firefox and WebKitGTK, and sends them WebDriver's commands. Playwright drives only its own builds of them."""

import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx

from harness.temp_servers import free_port
from tests.support.live_room import wait_for

PATIENCE_SECONDS = 120  # a browser starts slowly on a busy machine

FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes to a file
    "network.dns.disabled": True,  # the room has a number, so this stops whatever the rest miss
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "ui.prefersReducedMotion": 1,
}


class DriverError(Exception):
    """Its first argument is WebDriver's name for the error."""


class Marionette:
    """Firefox's own spelling of WebDriver: JSON over a socket, each message after its length and a colon."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.receive()  # its greeting
        self.send("NewSession")

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise DriverError(error["error"], error["message"])
        return (result or {}).get("value")

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)).isdigit():
            length += byte
        return json.loads(self.stream.read(int(length)))


class WebDriver:
    """The standard's spelling, over HTTP."""

    PATHS = {
        "Navigate": "url",
        "Back": "back",
        "ExecuteScript": "execute/sync",
        "ElementClick": "element/{id}/click",
        "ElementSendKeys": "element/{id}/value",
    }

    def __init__(self, client):
        self.client = client
        self.session = self.post("/session", {"capabilities": {}})["sessionId"]

    def send(self, command, **parameters):
        return self.post(f"/session/{self.session}/{self.PATHS[command].format(**parameters)}", parameters)

    def post(self, path, body):
        response = self.client.post(path, json=body)
        value = response.json()["value"]
        if response.is_error:
            raise DriverError(value["error"], value["message"])
        return value


@contextmanager
def firefox(home):
    preferences = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("".join(preferences))
    port_file = home / "MarionetteActivePort"
    with running(home, "firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home):
        port = wait_for(lambda: port_file.exists() and port_file.read_text(), PATIENCE_SECONDS)
        with socket.create_connection(("127.0.0.1", int(port)), PATIENCE_SECONDS) as connection:
            yield Marionette(connection)


@contextmanager
def webkit(home):
    """Its browser needs a display. Under a driver it stores nothing, and it has no telemetry or updates to turn off."""
    port, display_file = free_port(), home / "display"
    with ExitStack() as stack:
        stack.enter_context(running(home, "Xvfb", "-displayfd", "1", "-nolisten", "tcp", output=display_file))
        display = wait_for(lambda: display_file.read_text().strip(), PATIENCE_SECONDS)
        without_a_gpu = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_DISABLE_DMABUF_RENDERER": "1"}
        stack.enter_context(running(home, "WebKitWebDriver", f"--port={port}", DISPLAY=f":{display}", **without_a_gpu))
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False)
        stack.enter_context(client)
        wait_for(lambda: answers(client), PATIENCE_SECONDS)
        yield WebDriver(client)


def answers(client):
    with suppress(httpx.TransportError):
        return client.get("/status").is_success
    return False


@contextmanager
def running(home, *command, output=None, **variables):
    """Runs a program apart from the user's desktop, files and proxies. It ends with all that it has started."""
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"} | variables
    with (home / "log").open("a") as log, (output or home / "log").open("a") as stdout:
        process = subprocess.Popen(command, env=env, stdout=stdout, stderr=log, start_new_session=True)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()
