"""Splitting a long list into pages."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db import connection
from django.db.models import QuerySet
from django.http import HttpRequest

from casino.core.db.prepared import Prepared

PAGE_SIZE = 24
DEEP_OFFSET = 1000  # rows


def page_of(request: HttpRequest, rows: Any) -> Page[Any]:
    """Returns the requested page of a query for whole objects, or of any sequence."""
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    if isinstance(rows, QuerySet | Prepared) and page.start_index() > DEEP_OFFSET:  # skip ids, and join only the page
        rows = rows.queryset() if isinstance(rows, Prepared) else rows
        page.object_list = rows.filter(pk__in=rows.values("pk")[page.start_index() - 1 : page.end_index()])
    return page


def page_in_one_pass(request: HttpRequest, rows: QuerySet[Any, Any]) -> Page[Any]:
    """For `values` that take as long to count as to find, such as a ranking or a search of much text.

    They are all numbers, and are ordered by some of them.
    """
    wanted = Paginator(range(2**31), PAGE_SIZE).get_page(request.GET.get("page"))
    skip = wanted.start_index() - 1
    statement, params = rows.order_by().query.sql_with_params()
    order = ", ".join(f'"{str(name).lstrip("-")}"{" DESC" * str(name).startswith("-")}' for name in rows.query.order_by)
    last = f"(COUNT(*) - 1) / {PAGE_SIZE} * {PAGE_SIZE}"  # a page past the end is the last
    skipped = f"CASE WHEN COUNT(*) = 0 THEN 0 WHEN COUNT(*) > {skip} THEN {skip} ELSE {last} END"
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH found AS ({statement}) SELECT *, (SELECT COUNT(*) FROM found) AS in_all FROM found "
            f"ORDER BY {order} LIMIT {PAGE_SIZE} OFFSET (SELECT {skipped} FROM found)",
            params,
        )
        names = [column[0] for column in cursor.description]
        found = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    page = Paginator(range(found[0]["in_all"] if found else 0), PAGE_SIZE).get_page(wanted.number)
    return Page(found, page.number, page.paginator)
