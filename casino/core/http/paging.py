"""Splitting a long list into pages."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 24
DEEP_OFFSET = 1000  # rows


def page_of(request: HttpRequest, rows: Any) -> Page[Any]:
    """Returns the requested page of a query for whole objects, or of any sequence."""
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    if isinstance(rows, QuerySet) and page.start_index() > DEEP_OFFSET:  # skip ids, and join only what is shown
        page.object_list = rows.filter(pk__in=rows.values("pk")[page.start_index() - 1 : page.end_index()])
    return page
