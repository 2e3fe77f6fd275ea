"""The schema and the page that shows it. Neither needs a key."""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator


@cache
def document() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


@login_not_required
@csrf_exempt
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document())


@login_not_required
@csrf_exempt
@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's icons
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "integrations/reference.html")
