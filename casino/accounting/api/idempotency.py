"""The Idempotency-Key header: a write takes effect once, however often it is sent."""

import hmac
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

import msgspec
from django.db import connection, transaction
from rest_framework.request import Request
from rest_framework.response import Response

from casino.room import sql

from .access import key_of
from .models import Answer
from .problems import Problem, invalid

HEADER = "Idempotency-Key"
PATTERN = r'^("[ !#-~]{1,255}"|[!#-~]([ !#-~]{0,253}[!#-~])?)$'

_running: dict[str, object] = {}


def once(request: Request, payload: dict[str, Any], effect: Callable[[str], Response]) -> Response:
    """Calls `effect` with a key for the cashier, and keeps its answer in the same transaction.

    A refusal is not kept: it changed nothing, so the same key may try again.
    """
    named = f"{key_of(request).pk}:{_header(request)}".encode()
    digest = sha256(named).hexdigest()
    # Keyed with what is not stored, so that a player's details cannot be guessed from it.
    fingerprint = hmac.new(named, msgspec.json.encode([request.path, payload], order="sorted"), sha256).hexdigest()
    stored = Answer.objects.filter(digest=digest)
    if not (answer := stored.first()):
        with _alone(digest):
            if not (answer := stored.first()):
                response = effect(f"api:{digest[:40]}")
                body = msgspec.json.encode(response.data).decode()
                Answer.objects.create(digest=digest, fingerprint=fingerprint, status=response.status_code, body=body)
                return response
    if answer.fingerprint != fingerprint:
        raise Problem("idempotency-key-reused", "It was used with another address or body. Give each request its own.")
    return Response(msgspec.json.decode(answer.body), answer.status, headers={"Idempotent-Replayed": "true"})


def _header(request: Request) -> str:
    if not (value := request.headers.get(HEADER, "").strip(" \t")):
        raise Problem("idempotency-key-missing", f"Send the header `{HEADER}`, with a new UUID for each request.")
    if not re.fullmatch(PATTERN, value):
        raise invalid({HEADER: ["Give 1 to 255 printable ASCII characters, bare or in double quotes."]})
    return value.strip('"')


@contextmanager
def _alone(digest: str) -> Iterator[None]:
    """A transaction that no copy of the request shares. SQLite has no try-lock, but then the room has one process."""
    busy, mine = (
        Problem("idempotency-key-in-use", "Send it again shortly for its answer.", {"Retry-After": "1"}),
        object(),
    )
    if _running.setdefault(digest, mine) is not mine:
        raise busy
    try:
        with transaction.atomic():
            lock = "SELECT pg_try_advisory_xact_lock(%s)"
            if connection.vendor == "postgresql" and sql.select(lock, [int(digest[:15], 16)]) != [(True,)]:
                raise busy
            yield
    finally:
        del _running[digest]
