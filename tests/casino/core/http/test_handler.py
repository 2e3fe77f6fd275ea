import asyncio
import threading

import httpx
from django.http import HttpResponse
from django.urls import path

from casino.core.http.server.handler import THREADS_KEPT, OneThreadHandler

CROWD = THREADS_KEPT + 2
together = threading.Barrier(CROWD)


def thread(request):
    if "wait" in request.GET:
        together.wait(timeout=60)
    return HttpResponse(str(id(threading.current_thread())))


urlpatterns = [path("", thread)]


def test_requests_reuse_a_thread_and_never_wait_for_one(db, settings):
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, []

    async def threads():
        transport = httpx.ASGITransport(OneThreadHandler())
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            in_turn = [await client.get("/") for _ in range(3)]
            at_once = await asyncio.gather(*(client.get("/?wait") for _ in range(CROWD)))
        return [len({each.raise_for_status().text for each in answers}) for answers in (in_turn, at_once)]

    assert asyncio.run(threads()) == [1, CROWD]
