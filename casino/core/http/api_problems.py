"""How the API answers a refusal, or any other error under /api/: as an RFC 9457 problem."""

from collections.abc import Callable
from typing import cast

import redis
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions

from casino.core.db.errors import UNAVAILABLE
from casino.core.errors import Busy, Invalid, Refused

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


class Problem(Refused):
    """A refusal of the HTTP request itself. Its code is one of `TYPES`."""

    def __init__(self, code: str, detail: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(detail, code=code)
        self.headers = headers or {}


def response_to(refusal: Refused) -> HttpResponse:
    code = refusal.code if refusal.code in TYPES else Refused.code
    (status, title), headers = TYPES[code], DOCS
    body = {"type": TYPE_PREFIX + code, "title": title, "status": status, "detail": str(refusal)}
    match refusal:
        case Problem():
            headers = DOCS | refusal.headers
        case Busy():
            headers = DOCS | {"Retry-After": "60"}
        case Invalid():
            errors = [{"field": name, "detail": each} for name, said in refusal.fields.items() for each in said]
            body |= {"detail": " ".join(f"{each['field']}: {each['detail']}" for each in errors), "errors": errors}
    return JsonResponse(body, status=status, content_type=MEDIA_TYPE, headers=headers)


def handle(error: Exception, context: object) -> HttpResponse | None:
    """Django REST framework's exception handler."""
    match error:
        case Refused():
            return response_to(error)
        case exceptions.ValidationError(detail=dict(fields)):
            return response_to(Invalid(cast(dict[str, list[str]], fields)))
        case exceptions.APIException():
            return response_to(_of_status(error.status_code, str(error.detail)))
        case Http404():
            return response_to(_of_status(404, str(error) or "The room has no such record."))
        case _ if isinstance(error, (*UNAVAILABLE, redis.RedisError)):
            return response_to(Problem("unavailable", "Send the same request again shortly.", {"Retry-After": "5"}))
    return None


@login_not_required
@csrf_exempt
def not_found(request: HttpRequest) -> HttpResponse:
    hint = "/api/v1/schema/ lists them." if request.path.endswith("/") else "Every one ends with a slash."
    return response_to(Problem("not-found", f"The API has no such address. {hint}"))


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """For errors that no view of the API's answered: a wrong Host, or a crash."""

    def as_problem(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code >= 400 and request.path.startswith("/api/") and response["Content-Type"] != MEDIA_TYPE:
            detail = "Check the request's Host, address and method." if response.status_code < 500 else "Try again."
            response.content = response_to(_of_status(response.status_code, detail)).content
            response["Content-Type"], response["Content-Length"] = MEDIA_TYPE, len(response.content)
        return response

    return as_problem


def _of_status(status: int, detail: str) -> Problem:
    return Problem(next((name for name, (code, _) in TYPES.items() if code == status), "server-error"), detail)
