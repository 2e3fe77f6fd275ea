"""One POST to a checked target. `http.client` follows no redirect and takes no proxy from the environment."""

import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException

from casino.clock.retries import Undelivered

from .targets import Target

SECONDS = 15  # for the whole request, however slowly the receiver answers


def post(target: Target, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
    """Returns the answer's status and its Retry-After. Its body is never read."""
    deadline = time.monotonic() + SECONDS
    try:
        with (
            _connect(target) as sock,
            sock.dup() as copy,
            closing(HTTPConnection(target.host, target.port)) as http,
        ):
            timer = threading.Timer(deadline - time.monotonic(), _shut_down, [copy])
            timer.start()
            try:
                sock.settimeout(SECONDS)
                http.sock = _tls().wrap_socket(sock, server_hostname=target.host) if target.tls else sock
                http.request("POST", target.path, body, {"Host": target.authority, "Connection": "close", **headers})
                with http.getresponse() as response:
                    return response.status, response.headers.get("Retry-After", "").strip()
            finally:
                timer.cancel()
    except ssl.SSLCertVerificationError as error:
        raise Undelivered(f"Its certificate was refused: {error.verify_message}") from None
    except (OSError, HTTPException) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            raise Undelivered(f"No answer within {SECONDS} seconds.") from None
        raise Undelivered(f"No answer: {getattr(error, 'strerror', None) or 'it does not speak HTTP'}.") from None


def _connect(target: Target) -> socket.socket:
    *others, last = target.addresses[:4]
    seconds = SECONDS / (len(others) + 1)
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, target.port), seconds)
    return socket.create_connection((last, target.port), seconds)


def _shut_down(sock: socket.socket) -> None:
    with suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
