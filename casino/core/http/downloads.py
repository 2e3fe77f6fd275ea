"""Sending a file. A long one is written by an export worker, a separate process, so that it slows no table."""

import os
import pickle
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from subprocess import PIPE, Popen
from typing import IO, NamedTuple

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from casino.core import formats
from casino.core.errors import Busy

SHORT_SECONDS = 0.1  # of CPU, which a large page takes too. Starting a worker takes a second

Writer = Callable[[], Iterator[bytes]]


class File(NamedTuple):
    name: str
    content_type: str
    write: Writer  # can be pickled, and called more than once
    long: bool = False  # it goes to a worker without first being tried here


class ExportWorkers:
    """Sends downloads, with `most` workers running at once."""

    def __init__(self, most: int) -> None:
        self._slots = threading.Semaphore(most)

    def send(self, request: HttpRequest, file: File) -> StreamingHttpResponse:
        """Streams the file. Outside an ASGI server there are no tables to slow, so no worker is used."""
        with formats.fixed():
            pieces = self._pieces(file) if hasattr(request, "scope") else file.write()
        return _UnbufferedResponse(pieces, content_type=file.content_type, headers=attachment(file.name))

    def _pieces(self, file: File) -> Iterator[bytes]:
        whole = None if file.long else _if_short(file.write)
        connection.close()  # a slow reader must not keep one from the pool
        if whole is not None:
            return iter([whole])
        if not self._slots.acquire(blocking=False):
            raise Busy("The room is already sending as many long downloads as it can. Try again in a minute.")
        self._slots.release()  # taken again when streaming starts, which it may never do
        return self._from_a_worker(file.write)

    def _from_a_worker(self, write: Writer) -> Iterator[bytes]:
        command = [sys.executable, "-P", "-m", "casino.core.http.export_worker"]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        with self._slots, Popen(command, stdin=PIPE, stdout=PIPE, env=env) as worker:
            assert worker.stdin and worker.stdout
            try:
                with worker.stdin:
                    pickle.dump(write, worker.stdin)
                while piece := os.read(worker.stdout.fileno(), 2**16):
                    yield piece
                if worker.wait():  # the connection is then cut, so that half a file cannot pass for a whole one
                    raise ChildProcessError(f"An export worker ended with status {worker.returncode}.")
            finally:
                worker.kill()


def send_stored(request: HttpRequest, file: IO[bytes], *, name: str, content_type: str) -> StreamingHttpResponse:
    """Streams a file that is on the disk, and closes it."""

    def pieces() -> Iterator[bytes]:
        with file:
            while piece := file.read(2**18):
                yield piece

    if hasattr(request, "scope"):
        connection.close()  # a slow reader must not keep one from the pool
    headers = attachment(name) | {"Content-Length": str(os.fstat(file.fileno()).st_size)}
    return _UnbufferedResponse(pieces(), content_type=content_type, headers=headers)


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": str(content_disposition_header(True, name))}


def _if_short(write: Writer) -> bytes | None:
    pieces, deadline = [], time.thread_time() + SHORT_SECONDS
    for piece in write():
        if time.thread_time() > deadline:
            return None
        pieces.append(piece)
    return b"".join(pieces)


class _UnbufferedResponse(StreamingHttpResponse):
    """Under ASGI, Django would first read the whole iterator into memory, and would not close it if the reader left."""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        pieces = iter(self)
        try:
            while (piece := await sync_to_async(lambda: next(pieces, None))()) is not None:
                yield piece
        finally:
            await sync_to_async(self.close)()
