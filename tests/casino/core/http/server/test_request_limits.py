import asyncio
import json

import pytest
from django.core.handlers.asgi import ASGIHandler

from casino.core.http.server import request_limits

PIECE = b"x" * 100
UPLOAD = (b"content-type", b"multipart/form-data; boundary=x")


def post(headers, pieces=1, query=b""):
    """The answer's status and body, and how many pieces were read for it."""
    sent, read = [], []

    async def receive():
        if len(read) == pieces:
            await asyncio.Future()
        read.append(PIECE)
        return {"type": "http.request", "body": PIECE, "more_body": len(read) < pieces}

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "path": "/healthz", "query_string": query, "headers": headers}
    asyncio.run(request_limits.RequestLimits(ASGIHandler())(scope, receive, send))
    return sent[0]["status"], sent[1]["body"], len(read)


@pytest.mark.parametrize(("kind", "most"), [([UPLOAD], 1000), ([], 500)])
@pytest.mark.parametrize("announced", [True, False])
def test_a_body_past_the_limit_is_refused_unread(transactional_db, monkeypatch, settings, kind, most, announced):
    monkeypatch.setattr(request_limits, "MAX_BYTES", 1000)
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 500
    status, body, read = post(kind + [(b"content-length", b"5000")] * announced, pieces=50)
    assert (status, read) == (413, 0 if announced else most // 100 + 1)
    assert f"{most:,} bytes" in json.loads(body)["detail"]
    assert post([*kind, (b"content-length", b"%d" % most)], pieces=most // 100) == (200, b"ok\n", most // 100)


@pytest.mark.parametrize(
    ("headers", "query", "status", "cause"),
    [
        ([], b"a" * 33_000, 431, "32,768 bytes"),
        ([(b"cookie", b"a" * 33_000)], b"", 431, "32,768 bytes"),
        ([(b"a", b"")] * 7000, b"", 431, "32,768 bytes"),
        ([(b"content-type", b'a/b; a="' + b";" * 2000)], b"", 431, "1,024 bytes"),
        ([(b"accept", b";" * 600)] * 2, b"", 431, "1,024 bytes"),
        ([(b"cookie", b'a="' + b"\\" * 2000 + b'"')], b"", 431, "1,000 backslashes"),
        ([(b"content-type", b"a/b; charset=utf-8; Charset=punycode")], b"", 415, "Send UTF-8"),
        ([(b"content-type", b"a/b; name*=unknown''%41")], b"", 415, "Send UTF-8"),
    ],
    ids=["address", "long header", "many headers", "media type", "repeated", "cookie", "codec", "codec of a parameter"],
)
def test_a_head_that_is_costly_to_parse_is_refused_with_the_cause(headers, query, status, cause):
    answer, body, read = post(headers, query=query)
    assert (answer, read) == (status, 0)
    assert cause in json.loads(body)["detail"]


@pytest.mark.parametrize("charset", [b"UTF-8", b'"utf-8"', b"ISO-8859-1", b"us-ascii"])
def test_what_programs_really_send_is_let_through(transactional_db, charset):
    headers = [(b"content-type", b"application/json; charset=" + charset), (b"cookie", b"a=" + b"b" * 16_000)]
    assert post(headers)[0] == 200
