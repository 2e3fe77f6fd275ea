"""The web process: pages, sockets and, in an embedded room, the clock."""

import os
from contextlib import nullcontext
from typing import Any

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.db.backends.signals import connection_created
from django.urls import re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
django.setup(set_prefix=False)

import casino.urls  # noqa: E402, F401  # the views declare the feeds, and a socket may come before any page
from casino.celery import app  # noqa: E402
from casino.clock import room_time  # noqa: E402
from casino.clock.beat import embedded_beat  # noqa: E402
from casino.core.db.sqlite.checkpoints import disable_wal_autocheckpoint  # noqa: E402
from casino.core.http.server.handler import OneThreadHandler  # noqa: E402
from casino.core.http.server.origin import SameOriginOnly, deny  # noqa: E402
from casino.core.http.server.request_limits import RequestLimits  # noqa: E402
from casino.core.http.server.request_queue import RequestQueue  # noqa: E402
from casino.core.http.server.static_files import StaticFiles  # noqa: E402
from casino.core.messaging.bus import bus  # noqa: E402
from gameplay.realtime.consumers import PageConsumer, TableConsumer  # noqa: E402
from gameplay.realtime.hub import Hub  # noqa: E402

PASSWORD_PAGES = ("/accounts/", "/join/", "/setup/")  # hashing a password is slow on purpose

hub = Hub()
if settings.EMBEDDED:
    connection_created.connect(disable_wal_autocheckpoint)


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    room_time.watch()
    async with bus.running(), hub.running():
        with embedded_beat(app) if settings.EMBEDDED else nullcontext():
            await send({"type": "lifespan.startup.complete"})
            await receive()
    await send({"type": "lifespan.shutdown.complete"})


consumers: dict[str, Any] = {
    r"^ws/v1/page/$": PageConsumer.as_asgi(hub=hub),
    r"^ws/v1/tables/(?P<table_id>[0-9]{1,15})/$": TableConsumer.as_asgi(hub=hub),
    "": deny,
}
sockets: list[Any] = [re_path(pattern, consumer) for pattern, consumer in consumers.items()]
application = ProtocolTypeRouter(
    {
        "http": StaticFiles(RequestLimits(RequestQueue(OneThreadHandler(), PASSWORD_PAGES))),
        "websocket": SameOriginOnly(CookieMiddleware(URLRouter(sockets))),
        "lifespan": lifespan,
    }
)
