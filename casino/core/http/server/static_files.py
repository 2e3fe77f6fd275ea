"""Static files, served from each app's own folder with nothing to collect or build.

An address starts with a hash of them all, as in /static/3f9c0a1b72de/gameplay/js/main.js. A module's imports and a
stylesheet's images are relative, so they have the hash too, and a browser can keep every file for good.
"""

import asyncio
import gzip
import re
from functools import cache
from hashlib import sha256
from mimetypes import MimeTypes
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage

ADDRESS = re.compile(r"(?:(?P<version>[0-9a-f]{12})/)?(?P<name>.*)", re.DOTALL)
GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")
FOR_GOOD = b"public, max-age=31536000, immutable"
TYPES = MimeTypes()  # Python's own list: a Windows registry may call a script plain text
TYPES.add_type("text/javascript", ".js")


class Source(NamedTuple):
    path: Path
    digest: str


class Loaded(NamedTuple):
    media_type: bytes
    digest: str
    plain: bytes
    packed: bytes | None  # unless compressing saves nothing


@cache
def sources() -> dict[str, Source]:
    found: dict[str, Source] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list([".*", "*.map"]):
            path = Path(storage.path(name))
            found.setdefault(Path(name).as_posix(), Source(path, _digest(path.read_bytes())))
    return found


@cache
def version() -> str:
    """It depends only on names and contents, so every process of a release agrees."""
    return _digest(repr(sorted((name, source.digest) for name, source in sources().items())).encode())


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(f"{version()}/{name}")


class StaticFiles:
    """Answers from memory, ahead of Django, whose middleware would cost ten times as much.

    An address with no hash, or with another release's, gets today's file and must be revalidated. So a page that was
    opened before an upgrade can still load the rest of itself, and no cache keeps a file under the wrong hash.
    """

    def __init__(self, application: Any) -> None:
        self.application = application
        self.prefix: str = settings.STATIC_URL
        self.version = version()
        self.loaded: dict[str, Loaded] = {}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        is_static = scope["path"].startswith(self.prefix) and scope["method"] in ("GET", "HEAD")
        address = ADDRESS.fullmatch(scope["path"], len(self.prefix)) if is_static else None
        if not address or not (source := sources().get(name := address["name"])):
            await self.application(scope, receive, send)
            return
        if not (file := self.loaded.get(name)):
            file = self.loaded[name] = await asyncio.to_thread(_load, source.path)
        is_current = address["version"] == self.version and file.digest == source.digest
        status, headers, body = _response(file, dict(scope["headers"]), FOR_GOOD if is_current else b"no-cache")
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": b"" if scope["method"] == "HEAD" else body})


def _response(file: Loaded, asked: dict[bytes, bytes], caching: bytes) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
    tag = f'"{file.digest}"'.encode()
    headers = [(b"cache-control", caching), (b"etag", b"W/" + tag), (b"vary", b"accept-encoding")]
    if tag in asked.get(b"if-none-match", b""):
        return 304, headers, b""
    body = file.plain
    if file.packed and GZIP.search(asked.get(b"accept-encoding", b"")):
        body = file.packed
        headers.append((b"content-encoding", b"gzip"))
    headers += [
        (b"content-type", file.media_type),
        (b"content-length", b"%d" % len(body)),
        (b"x-content-type-options", b"nosniff"),
    ]
    return 200, headers, body


def _load(path: Path) -> Loaded:
    plain = path.read_bytes()
    packed = gzip.compress(plain, mtime=0)
    media_type = TYPES.guess_type(path.name)[0] or "application/octet-stream"
    if media_type.startswith("text/"):
        media_type += "; charset=utf-8"
    return Loaded(media_type.encode(), _digest(plain), plain, packed if len(packed) < 0.9 * len(plain) else None)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]
