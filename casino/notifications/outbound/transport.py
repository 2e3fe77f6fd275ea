"""One POST to a checked target. `http.client` follows no redirect and takes no proxy from the environment."""

import io
import socket
import ssl
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import Any, NamedTuple

from casino.clock.retries import Undelivered

from .targets import Target

SECONDS = 15  # for the whole request, however slowly the receiver answers


class Answer(NamedTuple):
    status: int  # 0 if there was no answer
    outcome: str  # in words that hold nothing of the address
    headers: Mapping[str, str] = {}  # by their names in lower case
    body: bytes = b""

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300

    @property
    def refused(self) -> bool:
        """The same request would get the same answer."""
        return 300 <= self.status < 500 and self.status not in (408, 429)


class _TimedSocket(io.RawIOBase):
    """What `http.client` needs of a socket, with one deadline for all its calls. Its owner closes the real one."""

    def __init__(self, sock: socket.socket, deadline: float) -> None:
        self.sock, self.deadline = sock, deadline

    def sendall(self, data: bytes) -> None:
        self.sock.settimeout(_left(self.deadline))
        self.sock.sendall(data)

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(_TimedSocket(self.sock, self.deadline))  # which outlasts this one's closing

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.sock.settimeout(_left(self.deadline))
        return self.sock.recv_into(buffer)


def post(target: Target, body: bytes, headers: dict[str, str], seconds: float = 0, read: int = 0) -> Answer:
    """Reads at most `read` bytes of the answer's body."""
    seconds = seconds or SECONDS
    deadline = time.monotonic() + seconds
    try:
        with ExitStack() as stack:
            sock = stack.enter_context(_connect(target, seconds))
            sock.settimeout(_left(deadline))  # for a whole handshake
            if target.tls:
                sock = stack.enter_context(_tls().wrap_socket(sock, server_hostname=target.host))
            http = HTTPConnection(target.host, target.port)
            http.sock = _TimedSocket(sock, deadline)
            http.request("POST", target.path, body, {"Host": target.authority, "Connection": "close", **headers})
            with http.getresponse() as response:
                return _answer(response, read)
    except ssl.SSLCertVerificationError as error:
        raise Undelivered(f"Its certificate was refused: {error.verify_message}") from None
    except (OSError, HTTPException) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            raise Undelivered(f"No answer within {seconds} seconds.") from None
        raise Undelivered(f"No answer: {getattr(error, 'strerror', None) or 'it does not speak HTTP'}.") from None


def _answer(response: HTTPResponse, read: int) -> Answer:
    """The status stands even if the body never comes, or a message that was taken would be sent again."""
    status, body = response.status, b""
    with suppress(OSError, HTTPException):
        body = response.read(read) if read else b""
    outcome = f"Answered {status}{', a redirect, which is not followed' if 300 <= status < 400 else ''}."
    return Answer(status, outcome, {name.lower(): value.strip() for name, value in response.getheaders()}, body)


def _connect(target: Target, seconds: float) -> socket.socket:
    *others, last = target.addresses[:4]
    seconds /= len(others) + 1
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, target.port), seconds)
    return socket.create_connection((last, target.port), seconds)


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
