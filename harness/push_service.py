"""A push service on loopback, and the browsers behind it, written from RFC 8030, RFC 8291 and RFC 8292.

It shares no code with the room's side: it checks each token, and decrypts each message, by itself.
"""

import json
import os
import re
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

DAY = 24 * 60 * 60


class Browser:
    """One subscription. `status` makes the service refuse or fail, and `hangs` makes it silent."""

    def __init__(self, origin: str, server_key: str) -> None:
        self.server_key, self.path = server_key, f"/push/{os.urandom(12).hex()}"
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.address = {"endpoint": origin + self.path, "p256dh": _text(self._point), "auth": _text(self._auth)}
        self.status, self.retry_after, self.hangs, self.requests = 201, "", False, 0
        self.messages: list[dict[str, Any]] = []

    @property
    def texts(self) -> list[str]:
        return [message["text"] for message in self.messages]

    def decrypt(self, body: bytes) -> bytes:
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), _public(sender))
        secret = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._point + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        if not padded.endswith(b"\2"):
            raise ValueError("A message is one record, and so the last.")
        return padded[:-1]


class PushService(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.browsers: dict[str, Browser] = {}
        self.over = threading.Event()

    def subscribe(self, server_key: str) -> Browser:
        browser = Browser(self.origin, server_key)
        self.browsers[browser.path] = browser
        return browser

    def take(self, browser: Browser, headers: Message, body: bytes) -> int:
        if not (signed := re.fullmatch(r"vapid t=(\S+\.\S+)\.(\S+), ?k=(\S+)", headers.get("Authorization", ""))):
            return 401
        if signed[3] != browser.server_key or not self._is_sound(*signed.groups()):
            return 403
        if len(body) > 4096:
            return 413
        if not headers.get("TTL", "").isdigit() or headers["Content-Encoding"] != "aes128gcm":
            return 400
        try:
            message = json.loads(browser.decrypt(body))
        except (InvalidTag, ValueError):
            return 400
        browser.messages.append(message | {"TTL": int(headers["TTL"]), "Urgency": headers["Urgency"]})
        return 201

    def _is_sound(self, token: str, signature: str, key: str) -> bool:
        header, claims = (json.loads(_bytes(part)) for part in token.split("."))
        r, s = int.from_bytes(_bytes(signature)[:32]), int.from_bytes(_bytes(signature)[32:])
        try:
            _public(_bytes(key)).verify(encode_dss_signature(r, s), token.encode(), ec.ECDSA(SHA256()))
        except InvalidSignature:
            return False
        lasts = claims["exp"] - time.time()  # noqa: TID251
        named = claims["sub"].startswith(("mailto:", "https://"))
        return bool(header["alg"] == "ES256" and claims["aud"] == self.origin and 0 < lasts <= DAY and named)


class Handler(BaseHTTPRequestHandler):
    server: PushService

    def do_POST(self) -> None:
        body, browser = self.rfile.read(int(self.headers["Content-Length"])), self.server.browsers[self.path]
        browser.requests += 1
        if browser.hangs:
            self.server.over.wait()
            return
        with suppress(OSError):
            self.send_response_only(
                self.server.take(browser, self.headers, body) if browser.status == 201 else browser.status
            )
            if browser.retry_after:
                self.send_header("Retry-After", browser.retry_after)
            self.end_headers()


@contextmanager
def push_service() -> Iterator[PushService]:
    with PushService() as service:
        threading.Thread(target=service.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield service
        finally:
            service.over.set()
            service.shutdown()


def _public(point: bytes) -> ec.EllipticCurvePublicKey:
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _text(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _bytes(text: str) -> bytes:
    return urlsafe_b64decode(f"{text}==")
