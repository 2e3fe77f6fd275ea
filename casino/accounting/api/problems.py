"""Every error under /api/ is an RFC 9457 problem."""

from collections.abc import Callable
from typing import Any

import redis
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions

from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import Busy, Refused

MEDIA_TYPE = "application/problem+json"
TYPE_PREFIX = "urn:steelwheel:problem:"
DOCS = {"Link": '</api/v1/docs/>; rel="describedby"; type="text/html"'}  # the Idempotency-Key draft asks for it
TYPES = {
    "invalid-input": (400, "The request is not valid"),
    "idempotency-key-missing": (400, "The request needs an Idempotency-Key"),
    "unauthenticated": (401, "The request needs a working key"),
    "missing-scope": (403, "The key lacks a scope"),
    "not-found": (404, "There is nothing here"),
    "method-not-allowed": (405, "This address does not take that method"),
    "not-acceptable": (406, "The answer does not come in that format"),
    "idempotency-key-in-use": (409, "The same request is still running"),
    "too-large": (413, "The body is too large"),
    "unsupported-media-type": (415, "The body must be JSON"),
    "refused": (422, "The room refuses this"),
    "idempotency-key-reused": (422, "The Idempotency-Key belongs to another request"),
    "stale-cursor": (422, "The cursor is not from this journal"),
    "rate-limited": (429, "Too many requests"),
    "headers-too-large": (431, "The address or headers are too large"),
    "server-error": (500, "Something went wrong in the room"),
    "unavailable": (503, "The room is busy or away"),
}


class Problem(Exception):
    def __init__(self, name: str, detail: str, headers: dict[str, str] | None = None, **members: object) -> None:
        super().__init__(detail)
        self.name, self.headers, self.members = name, headers, members

    def response(self) -> HttpResponse:
        status, title = TYPES[self.name]
        body = {"type": TYPE_PREFIX + self.name, "title": title, "status": status, "detail": str(self), **self.members}
        return JsonResponse(body, status=status, content_type=MEDIA_TYPE, headers=DOCS | (self.headers or {}))


def invalid(faults: dict[Any, Any]) -> Problem:
    """`faults` has a list of messages for each parameter or field."""
    errors = [{"field": name, "detail": str(message)} for name, messages in faults.items() for message in messages]
    return Problem("invalid-input", " ".join(f"{each['field']}: {each['detail']}" for each in errors), errors=errors)


def handle(error: Exception, context: object) -> HttpResponse | None:
    """Django REST framework's exception handler."""
    match error:
        case Problem():
            problem = error
        case exceptions.ValidationError(detail=dict(faults)):
            problem = invalid(faults)
        case exceptions.APIException():
            problem = _of_status(error.status_code, str(error.detail))
        case Http404():
            problem = _of_status(404, str(error) or "The room has no such record.")
        case Busy():
            problem = Problem("unavailable", str(error), {"Retry-After": "60"})
        case Refused():
            problem = Problem("refused", str(error))
        case _ if isinstance(error, (*UNAVAILABLE, redis.RedisError)):
            problem = Problem("unavailable", "Send the same request again shortly.", {"Retry-After": "5"})
        case _:
            return None
    return problem.response()


@login_not_required
@csrf_exempt
def nowhere(request: HttpRequest) -> HttpResponse:
    hint = "/api/v1/schema/ lists them." if request.path.endswith("/") else "Every one ends with a slash."
    return Problem("not-found", f"The API has no such address. {hint}").response()


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """For errors that no view of the API's answered: a wrong Host, or a crash."""

    def answer(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code >= 400 and request.path.startswith("/api/") and response["Content-Type"] != MEDIA_TYPE:
            detail = "Check the request's Host, address and method." if response.status_code < 500 else "Try again."
            response.content = _of_status(response.status_code, detail).response().content
            response["Content-Type"], response["Content-Length"] = MEDIA_TYPE, len(response.content)
        return response

    return answer


def _of_status(status: int, detail: str) -> Problem:
    return Problem(next((name for name, (code, _) in TYPES.items() if code == status), "server-error"), detail)
