"""What the views of every app share."""

from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 24
FAR = 1000  # rows


def page_of(request: HttpRequest, rows: Any) -> Page[Any]:
    """Of a query for whole objects, or of anything else with a length and slices."""
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    if isinstance(rows, QuerySet) and page.start_index() > FAR:  # skip ids, and join only what is shown
        page.object_list = rows.filter(pk__in=rows.values("pk")[page.start_index() - 1 : page.end_index()])
    return page


def site_address(request: HttpRequest) -> str:
    """The start of a link that staff pass on: the public address, whichever one they came in by."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
