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

from casino.core.db import sql
from casino.core.errors import Invalid
from casino.core.http.api_problems import Problem

from .access import key_of
from .models import ApiKey, StoredResponse

HEADER = "Idempotency-Key"
PATTERN = r'^("[ !#-~]{1,255}"|[!#-~]([ !#-~]{0,253}[!#-~])?)$'

_running: dict[str, object] = {}


def run_once(request: Request, payload: dict[str, Any], effect: Callable[[str], Response]) -> Response:
    """Calls `effect` with a key for the cashier, and stores its response in the same transaction.

    A refusal is not kept: it changed nothing, so the same key may try again.
    """
    name, content = _header(request), msgspec.json.encode([request.path, payload], order="sorted")
    digest, fingerprint = _hashes(key_of(request).pk, name, content)
    stored = StoredResponse.objects.filter(digest=digest)
    if not (first := stored.first()):
        with _exclusive(sha256(name.encode()).hexdigest()):
            if not (first := stored.first()):
                _refuse_if_another_key_made_it(name, content)
                response = effect(f"api:{digest[:40]}")
                body = msgspec.json.encode(response.data).decode()
                status = response.status_code
                StoredResponse.objects.create(digest=digest, fingerprint=fingerprint, status=status, body=body)
                return response
    if first.fingerprint != fingerprint:
        raise Problem("idempotency-key-reused", "It was used with another address or body. Give each request its own.")
    return Response(msgspec.json.decode(first.body), first.status, headers={"Idempotent-Replayed": "true"})


def _hashes(api_key_id: int, name: str, content: bytes) -> tuple[str, str]:
    """Returns the digest and the request's fingerprint, whose key is not stored, so it reveals no player's details."""
    named = f"{api_key_id}:{name}".encode()
    return sha256(named).hexdigest(), hmac.new(named, content, sha256).hexdigest()


def _refuse_if_another_key_made_it(name: str, content: bytes) -> None:
    """Refuses a request that another API key has made: it could be either a retry or a different payment."""
    hashes = dict(_hashes(pk, name, content) for pk in ApiKey.objects.values_list("pk", flat=True))
    if hashes.items() & set(StoredResponse.objects.filter(digest__in=hashes).values_list("digest", "fingerprint")):
        detail = f"Another API key has made this very request. If you mean a second one, give it a new {HEADER}."
        raise Problem("idempotency-key-reused", detail)


def _header(request: Request) -> str:
    if not (value := request.headers.get(HEADER, "").strip(" \t")):
        raise Problem("idempotency-key-missing", f"Send the header `{HEADER}`, with a new UUID for each request.")
    if not re.fullmatch(PATTERN, value):
        raise Invalid({HEADER: "Give 1 to 255 printable ASCII characters, bare or in double quotes."})
    return value.strip('"')


@contextmanager
def _exclusive(digest: str) -> Iterator[None]:
    """Opens a transaction, unless a copy of the request has one.

    SQLite has no try-lock, but then the room has one process.
    """
    busy = Problem("idempotency-key-in-use", "Send it again shortly for its answer.", {"Retry-After": "1"})
    mine = object()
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
