"""What every endpoint shares."""

from collections.abc import Mapping, Sequence
from datetime import UTC
from functools import cached_property
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from casino.core import formats
from casino.core.errors import Invalid
from casino.room.models import Room

from ..access import BearerKey, HasScope, PerMinute
from ..inputs import Input
from ..paging import KeysetPagination, PageQuery
from ..schema import EndpointSchema


class Json(BaseRenderer):
    media_type, format, charset = "application/json", "json", None

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return msgspec.json.encode(data)


class Endpoint(GenericViewSet[Any]):
    authentication_classes = [BearerKey]
    permission_classes = [HasScope]
    throttle_classes = [PerMinute]
    renderer_classes: Sequence[type[BaseRenderer]] = [Json]
    schema = EndpointSchema()
    lookup_value_converter = "id"

    tag: str  # its heading in the schema
    write_scope = ""
    queries: Mapping[str, type[Input]] = {}  # the parameters of each action, besides a list's filters
    filterset_class: Any = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.django_request = request
        with timezone.override(UTC), formats.fixed():
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method in self.allowed_methods:
            self.query = self._read_query(request)

    @cached_property
    def room(self) -> Room:
        return Room.current()

    def get_serializer_context(self) -> dict[str, Any]:
        return {} if getattr(self, "swagger_fake_view", False) else {"room": self.room}

    def _read_query(self, request: Request) -> dict[str, Any]:
        form = self.queries.get(self.action, Input)
        filters = self.filterset_class.base_filters if self.filterset_class and self.action == "list" else ()
        known = [*filters, *form().fields]
        for name, values in request.query_params.lists():
            if name not in known:
                raise Invalid({name: f"There is no such parameter. This takes: {', '.join(known) or 'none'}."})
            if len(values) > 1 or not values[0]:
                raise Invalid({name: "Give it one value, or leave it out."})
        return form.read({name: value for name, value in request.query_params.items() if name not in filters})


class Listing(Endpoint):
    pagination_class = KeysetPagination
    filter_backends = [DjangoFilterBackend]
    queries: Mapping[str, type[Input]] = {"list": PageQuery}
    key = "pk"  # what it is ordered and paged by

    def show(self, rows: Sequence[Any]) -> Any:
        return self.get_serializer(rows, many=True).data

    def list(self, request: Request, **path: Any) -> Response:
        rows = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        return self.get_paginated_response(self.show(rows or []))


class Records(Listing):
    """A list whose rows also have addresses of their own."""

    def retrieve(self, request: Request, **path: Any) -> Response:
        return Response(self.show([self.get_object()])[0])
