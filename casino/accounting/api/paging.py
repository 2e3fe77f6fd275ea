"""Lists are paged by key, so the last page costs what the first does."""

from datetime import date
from typing import Any

from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import RegexField

from .inputs import Day, Input, QueryNumber


class PageQuery(Input):
    after = QueryNumber(0, required=False, help_text="The `cursor` of the page before.")
    limit = QueryNumber(1, 200, default=100, help_text="The most results to give.")


class LongPageQuery(PageQuery):
    limit = QueryNumber(1, 1000, default=500, help_text="The most results to give.")


class DayPageQuery(PageQuery):
    after = Day(required=False, help_text="The `cursor` of the page before.")  # type: ignore[assignment]


class FeedCursor(RegexField):
    """An entry's number and, in a cursor that the feed gave, a fingerprint of that entry."""

    def __init__(self, **options: Any) -> None:
        message = "Give a cursor from the feed, or an entry's number."
        super().__init__(r"^[0-9]{1,18}(-[0-9a-f]{8})?$", error_messages={"invalid": message}, **options)


class FeedQuery(LongPageQuery):
    after = FeedCursor(default="0", help_text="The `cursor` of the page before, or an entry's number.")  # type: ignore[assignment]


class KeysetPagination(BasePagination):
    first_cursor: int | date = 0
    cursor_shape = {"type": "integer"}

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        after, limit = view.query.get("after"), view.query["limit"]
        later = queryset if after is None else queryset.filter(**{f"{view.key}__gt": after})
        rows = list(later.order_by(view.key)[: limit + 1])
        self.has_more, rows = len(rows) > limit, rows[:limit]
        self.cursor = getattr(rows[-1], view.key) if rows else after or self.first_cursor
        return rows

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "cursor": self.cursor, "has_more": self.has_more})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {
            "results": schema,
            "cursor": {**self.cursor_shape, "description": "Pass it as `after` to go on. The last page has one too."},
            "has_more": {"type": "boolean"},
        }
        return {"type": "object", "required": list(properties), "properties": properties}


class FeedPagination(KeysetPagination):
    cursor_shape = {"type": "string"}


class DayPagination(KeysetPagination):
    first_cursor = date.min
    cursor_shape = {"type": "string", "format": "date"}
