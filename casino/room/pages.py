"""What the views of every app share."""

from typing import TypeVar

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)

PAGE_SIZE = 24


def page_of(request: HttpRequest, rows: QuerySet[M]) -> Page[M]:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def site_address(request: HttpRequest) -> str:
    """The start of a link that staff pass on: the public address, whichever one they came in by."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
