import asyncio
import ipaddress
import logging
import socket
import threading
from argparse import ArgumentParser
from contextlib import suppress
from types import FrameType
from typing import Any

import psutil
import uvicorn
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from casino.core.console.commands import RoomCommand
from casino.core.console.garbage import Collector
from casino.core.console.open_files import allow_many_sockets
from casino.core.db.storage import claim_embedded_room, record_start, require_migrated
from casino.core.http.server.request_limits import MAX_HEAD_BYTES
from casino.membership.services import needs_setup, setup_path
from casino.ops.demo.room import prepare_demo
from casino.ops.secret_key import require_key
from gameplay.realtime.protocol import MAX_FRAME_BYTES
from gameplay.realtime.viewers import TransportInScope

# Longer than clients and proxies keep an idle connection, or their next request could meet its closing.
KEEP_ALIVE_SECONDS = 130
BUSY_SECONDS = 0.2  # between collections of garbage, which are the shorter for it


class QuietServer(uvicorn.Server):
    """Left alone it wakes once a second. Uvicorn's own wakes ten times, which is most of an empty room's cost."""

    _signaled: asyncio.Event | None = None

    async def main_loop(self) -> None:
        self._signaled, garbage = asyncio.Event(), Collector()
        while not await self.on_tick(0):
            garbage.collect()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._signaled.wait(), BUSY_SECONDS if self.server_state.connections else 1)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        if self._signaled:
            asyncio.get_running_loop().call_soon_threadsafe(self._signaled.set)


class Command(RoomCommand):
    help = "Serves the room. An embedded room is migrated first, and runs its clock in the same process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="serve the separate demo room, with bots")
        parser.add_argument("--demo-password", default="", help="for the demo's accounts (default: new at each start)")
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)")

    def handle(self, *, host: str, port: int, demo_password: str, **options: Any) -> None:
        if demo_password and not settings.DEMO:
            raise CommandError("--demo-password needs --demo.")
        self.demo_password = demo_password
        if settings.EMBEDDED:
            with claim_embedded_room():
                listener = _listen(host, port)
                call_command("migrate", verbosity=0)
                record_start()
                self._serve(listener, host)
        else:
            require_migrated()
            require_key()
            self._serve(_listen(host, port), host)

    def _serve(self, listener: socket.socket, host: str) -> None:
        bound, port = ipaddress.ip_address(listener.getsockname()[0]), listener.getsockname()[1]
        if not settings.PUBLIC_URL:
            settings.ALLOWED_HOSTS += _own_names() if bound.is_unspecified else [_in_url(host)]
        shown = "localhost" if bound.is_unspecified else _in_url(host)
        private = bound.is_loopback and not settings.PUBLIC_URL
        self._announce(settings.PUBLIC_URL or f"http://{shown}:{port}", private=private)
        allow_many_sockets()
        connection.close()
        threading.excepthook = _log_failed_thread
        config = uvicorn.Config(
            "casino.asgi:application",
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            http="h11",  # httptools reads headers of any length
            h11_max_incomplete_event_size=4 * MAX_HEAD_BYTES,  # short of this, the room itself names the limit
            ws=TransportInScope,
            ws_max_size=MAX_FRAME_BYTES,
            ws_per_message_deflate=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=5,
        )
        config.load()
        try:
            QuietServer(config).run([listener])
        except KeyboardInterrupt:
            self.stdout.write("Stopped. Hands in progress resume at the next start.")

    def _announce(self, address: str, *, private: bool) -> None:
        sign_ins = prepare_demo(self.demo_password) if settings.DEMO else []
        lines = [f"Steelwheel{' demo' * settings.DEMO} is at {address}/"]
        lines += [f"  Sign in as {each.role}: {each.username} / {each.password}" for each in sign_ins]
        if needs_setup():
            lines.append(f"  Create the first manager at {address}{setup_path()}")
        if not (settings.HTTPS or (settings.EMBEDDED and private)):
            lines.append("  Passwords and cards travel unencrypted. Before real play, set an https STEELWHEEL_URL.")
        if settings.EMBEDDED:
            lines.append(f"  Its data is in {settings.DATA_DIR}")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


def _log_failed_thread(failure: threading.ExceptHookArgs) -> None:
    """Logs a thread's error safely. Python's own hook would print its message, which might hold a card."""
    logging.getLogger(__name__).critical("A thread has failed.", exc_info=failure.exc_value)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=4096
        )
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Choose with --host and --port.") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux. Closing alone would wait forever on a client that reads nothing.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)
    return listener


def _own_names() -> list[str]:
    """What others on the network may call this machine."""
    addresses = [each for interface in psutil.net_if_addrs().values() for each in interface]
    internet = [_in_url(each.address) for each in addresses if each.family in (socket.AF_INET, socket.AF_INET6)]
    return [socket.gethostname(), f"{socket.gethostname()}.local", *internet]


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
