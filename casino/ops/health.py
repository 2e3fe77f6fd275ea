"""/healthz, /readyz and /metrics, for a supervisor, a load balancer and Prometheus."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Generic, TypeVar

import redis
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from casino.clock import heartbeats, room_time
from casino.clock.outages import is_running, seconds_since_tick
from casino.core.db import sql
from casino.core.db.errors import is_disk_full
from casino.core.http.server.proxy import View

from . import metrics

logger = logging.getLogger(__name__)

T = TypeVar("T")

TIMEOUT_SECONDS = 1
MAX_SKEW_SECONDS = 1


class BackgroundCheck(Generic[T]):
    """Runs a check that may hang, in a thread. Callers share the run in progress, so probes never pile up."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._result: Future[T] | None = None
        self._lock = threading.Lock()

    def start(self) -> Future[T]:
        with self._lock:
            if self._result is None or self._result.done():
                self._result = Future()
                threading.Thread(target=self._run, args=[self._result], name="probe", daemon=True).start()
            return self._result

    def _run(self, answer: Future[T]) -> None:
        try:
            answer.set_result(self._work())
        except Exception as error:
            logger.warning("The probe %s failed: %s", self._work.__name__, error)
            answer.set_exception(error)
        finally:
            connection.close()


def ping_redis() -> None:
    if not settings.EMBEDDED:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5, socket_connect_timeout=5) as client:
            client.ping()


def measure_skew() -> float:
    """By how many seconds, at least, this host's clock differs from the database's. A turn would be off by as much."""
    if settings.EMBEDDED:
        return 0
    asked = room_time.system_now().timestamp()
    [(there,)] = sql.select("SELECT date_part('epoch', clock_timestamp())")
    return float(max(asked - there, there - room_time.system_now().timestamp(), 0))


_last_tick = BackgroundCheck(seconds_since_tick)
_write = BackgroundCheck(heartbeats.try_writing)
_skew = BackgroundCheck(measure_skew)
_time = BackgroundCheck(room_time.check)
_redis = BackgroundCheck(ping_redis)
_room = BackgroundCheck(metrics.read_room)


def readiness() -> dict[str, Any]:
    last_tick, skew, reading, ping = _last_tick.start(), _skew.start(), _time.start(), _redis.start()
    wait([last_tick, skew, reading, ping, write := _write.start()], TIMEOUT_SECONDS)  # type: ignore[arg-type]
    database, broker = _status(last_tick, write), _status(ping)
    age = last_tick.result() if database == "ok" else None
    clock = "unknown" if database != "ok" else "ok" if is_running(age) else "stopped"
    if clock == _status(skew) == "ok" and skew.result() > MAX_SKEW_SECONDS:
        clock = "skewed"
    ready = database == broker == clock == "ok"
    if clock == _status(reading) == "ok" and reading.result().correction:
        clock = "jumped"  # the room plays on, so a load balancer must not take it away
    return {
        "ready": ready,
        "database": database,
        "redis": "unused" if settings.EMBEDDED else broker,
        "clock": clock,
        "sweep_age_seconds": None if age is None else round(age, 3),
    }


def _status(*answers: Future[Any]) -> str:
    """That of the first which is not `ok`."""
    for answer in answers:
        if not answer.done():
            return "no answer"
        if error := answer.exception():
            return "full" if is_disk_full(error) else "failed"
    return "ok"


def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


def readyz(request: HttpRequest) -> HttpResponse:
    report = readiness()
    return JsonResponse(report, status=200 if report["ready"] else 503)


def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponse("Metrics are off.\n", content_type="text/plain", status=404)
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.METRICS_TOKEN):
        return HttpResponse(status=401, headers={"WWW-Authenticate": 'Bearer realm="metrics"'})
    room = _room.start()
    wait([room], TIMEOUT_SECONDS)
    text = metrics.exposition(room.result() if _status(room) == "ok" else [])
    return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)


PROBES = {"/healthz": healthz, "/readyz": readyz, "/metrics": scrape}


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Filters out the probes' 503 responses, which Django would log as errors."""
    return bool(record.exc_info) or getattr(getattr(record, "request", None), "path", None) not in PROBES


logging.getLogger("django.request").addFilter(_is_worth_logging)


def probes(get_response: View) -> View:
    """Middleware, placed first: a probe has no session, comes over plain HTTP and may call the server by any name."""

    def answer(request: HttpRequest) -> HttpResponse:
        if not (probe := PROBES.get(request.path)):
            return get_response(request)
        response = probe(request)
        add_never_cache_headers(response)
        return response

    return answer
