import asyncio
import json

import pytest
from django.core.handlers.asgi import ASGIHandler

from casino import bodies

PIECE = b"x" * 100


def post(headers, pieces):
    """The answer's status and body, and how many pieces were read for it."""
    sent, read = [], []

    async def receive():
        if len(read) == pieces:
            await asyncio.Future()
        read.append(PIECE)
        return {"type": "http.request", "body": PIECE, "more_body": len(read) < pieces}

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "path": "/healthz", "headers": headers}
    asyncio.run(bodies.BoundedBodies(ASGIHandler())(scope, receive, send))
    return sent[0]["status"], sent[1]["body"], len(read)


@pytest.mark.parametrize(("headers", "pieces_read"), [([(b"content-length", b"5000")], 0), ([], 11)])
def test_a_body_past_the_limit_is_refused_unread(transactional_db, monkeypatch, headers, pieces_read):
    monkeypatch.setattr(bodies, "MAX_BYTES", 1000)
    status, body, read = post(headers, pieces=50)
    assert (status, json.loads(body)["status"], read) == (413, 413, pieces_read)
    assert post([(b"content-length", b"1000")], pieces=10) == (200, b"ok\n", 10)
