"""The one format of every process's log, which keeps cards and secrets out whoever writes the line.

An error's message can quote anything: a failing row, a key, a form. So errors are logged by kind and place.
"""

import logging
import re
import traceback
from copy import copy
from typing import Any
from urllib.parse import unquote, urlsplit

import kombu.exceptions
import psycopg
import redis
from django.conf import settings
from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.urls import Resolver404, resolve

from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import FailedCheck, Refused

# Our own words, and those that say why a server cannot be reached.
QUOTABLE = (
    *(Refused, FailedCheck, ImproperlyConfigured, DisallowedHost, OSError, *UNAVAILABLE),
    *(psycopg.OperationalError, redis.ConnectionError, redis.TimeoutError, kombu.exceptions.OperationalError),
)
TASK_DATA = ("args", "kwargs", "exc", "return_value", "traceback")  # in Celery's records
HIDDEN = "[hidden]"


class RedactingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        safe = copy(record)
        safe.msg, safe.args, safe.exc_info = _message(record), None, None
        safe.exc_text = _trace(error) if error else None
        text = super().format(safe)
        for secret in _secrets():
            text = text.replace(secret, HIDDEN)
        return text


def _message(record: logging.LogRecord) -> str:
    if path := getattr(getattr(record, "request", None), "path_info", None):
        return f"Status {getattr(record, 'status_code', 'unknown')} at {_route(path)}"
    if record.name == "asyncio":  # it goes on to print the task or the callback, with their values
        return re.split(r"[(<\n]", record.getMessage())[0]
    message = str(_redacted(record.msg))
    if isinstance(record.args, dict):
        return message % {key: HIDDEN if key in TASK_DATA else _redacted(value) for key, value in record.args.items()}
    return message % tuple(map(_redacted, record.args)) if record.args else message


def _route(path: str) -> str:
    """The URL pattern, since the URL itself may hold an invitation or a reset key."""
    try:
        return f"/{resolve(path).route}"
    except Resolver404:
        return "an unknown address"


def _redacted(value: Any) -> Any:
    if not isinstance(value, BaseException):
        return value
    first_line = str(value).partition("\n")[0] if isinstance(value, QUOTABLE) else ""
    return f"{type(value).__name__}: {first_line}".removesuffix(": ")


def _trace(error: BaseException | None) -> str:
    """The error, and then each that led to it."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__ or error.__context__
    return "\nCaused by ".join(
        _redacted(each)
        + "".join(
            f"\n  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(each.__traceback__)
        )
        for each in chain
    )


def _secrets() -> list[str]:
    urls = (settings.DATABASE_URL, settings.REDIS_URL, settings.EMAIL_URL)
    passwords = [urlsplit(url).password or "" for url in urls]
    keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    return list(filter(None, [*keys, settings.METRICS_TOKEN, *passwords, *map(unquote, passwords)]))
