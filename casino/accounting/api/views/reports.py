"""Serves each of the books' reports and exports, with a schema made from its columns and filters."""

from typing import Any

from django import forms
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers as fields
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from casino.core.archives import ZIP
from casino.core.errors import Refused
from casino.core.workbooks import XLSX

from ... import exports
from ...month_end import pack
from ...reports import Column, Report, periods
from ...reports.base import FORMATS, NAMES, download
from ..inputs import Boolean, Day, Input, OneOf, QueryNumber
from ..outputs import Money
from ..paging import PageQuery
from .base import Endpoint, Json

CELLS: dict[str, Any] = {
    "text": fields.CharField,
    "id": fields.IntegerField,
    "count": fields.IntegerField,
    "chips": fields.IntegerField,
    "money": Money,
    "date": fields.DateField,
    "time": fields.DateTimeField,
    "flag": fields.BooleanField,
}


class PeriodQuery(Input):
    since = Day(required=False, help_text="The first gaming day. Left out, it is the books' first.")
    until = Day(required=False, help_text="The last gaming day. Left out, it is the latest.")


class ReportQuery(PeriodQuery, PageQuery):
    format = OneOf(
        ["json", *FORMATS], required=False, help_text="A file has every row, and takes no `after` or `limit`."
    )


class ExportQuery(PeriodQuery):
    names = Boolean(required=False, help_text="Uses today's names for accounts and players, which may change.")


class PackQuery(ExportQuery):
    journal = OneOf(list(exports.EXPORTS), required=False, help_text="Its export. Left out, it is the flat journal.")


class Period(fields.Serializer[Any]):
    since = fields.DateField()
    until = fields.DateField()
    starts_at = fields.DateTimeField()
    ends_at = fields.DateTimeField(allow_null=True)
    closed = fields.BooleanField()
    first_number = fields.IntegerField()
    last_number = fields.IntegerField(help_text="The report covers the journal up to this entry.")
    hash = fields.CharField(allow_null=True, help_text="Of its last day, if that is closed.")


class Csv(Json):
    """Lets the `Accept` header ask for CSV. The view writes the file itself."""

    media_type, format = "text/csv", "csv"


class Xlsx(Json):
    media_type, format = XLSX, "xlsx"


class IgnoreAccept(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def report_view(report: type[Report]) -> Any:
    query = type("Query", (ReportQuery,), {name: _parameter(field) for name, field in report.filters.items()})

    class View(Endpoint):
        tag, queries, renderer_classes = "Reports", {"retrieve": query}, [Json, Csv, Xlsx]

        @extend_schema(
            description=f"{report.about}\n\nNeeds the scope `read`.",
            responses={
                (200, Json.media_type): _shape(report),
                (200, Csv.media_type): OpenApiTypes.STR,
                (200, Xlsx.media_type): OpenApiTypes.BINARY,
            },
        )
        def retrieve(self, request: Request) -> HttpResponseBase:
            asked = self.query
            chosen = {name: asked[name] for name in report.filters if name in asked}
            made = report(periods.period(asked.get("since"), asked.get("until")), blind=False, **chosen)
            if (format := asked.get("format", request.accepted_renderer.format)) in FORMATS:
                if request.query_params.keys() & {"after", "limit"}:
                    raise Refused("A file has every row, so it takes no `after` or `limit`.")
                return download(self.django_request, made.file(format))
            page = made.data(asked.get("after", 0), asked["limit"])
            cursor = page.pop("next")
            page |= {"cursor": cursor, "has_more": cursor is not None}
            request.accepted_renderer, request.accepted_media_type = Json(), Json.media_type
            return Response(page)

    return View.as_view({"get": "retrieve"})


def export_view(slug: str) -> Any:
    kinds = {"xero": ["text/csv", ZIP], "beancount": ["text/plain"], "workbook": [XLSX]}.get(slug, ["text/csv"])

    class View(Endpoint):
        tag, queries, content_negotiation_class = "Exports", {"retrieve": ExportQuery}, IgnoreAccept

        @extend_schema(
            description=f"{exports.EXPORTS[slug].about}\n\nNeeds the scope `read`.",
            responses={(200, kind): OpenApiTypes.BINARY for kind in kinds},
        )
        def retrieve(self, request: Request) -> HttpResponseBase:
            return download(self.django_request, exports.export(slug, **self.query))

    return View.as_view({"get": "retrieve"})


class MonthEndPack(Endpoint):
    """The period's closed days in one ZIP: a workbook of the reports, the journal and the last day's hash."""

    tag, queries, content_negotiation_class = "Exports", {"retrieve": PackQuery}, IgnoreAccept

    @extend_schema(responses={(200, ZIP): OpenApiTypes.BINARY})
    def retrieve(self, request: Request) -> HttpResponseBase:
        asked, export = self.query, self.query.get("journal", "journal")
        period = pack.period_of(periods.period(asked.get("since"), asked.get("until")), export)
        return download(self.django_request, pack.pack(period, export, names=asked.get("names", False), blind=False))


def _parameter(field: forms.Field) -> Any:
    """A page's filter, read as strictly as the API reads everything."""
    if isinstance(field, forms.BooleanField):
        return Boolean(required=False, help_text=field.help_text)
    if choices := getattr(field, "choices", None):
        return OneOf([value for value, _ in choices if value], required=False)
    return QueryNumber(required=False)


def _shape(report: type[Report]) -> Any:
    columns = [*report.columns, *(NAMES if "names" in report.filters else ())]
    return inline_serializer(
        f"{report.__name__}Report",
        {
            **{name: fields.CharField() for name in ("report", "title", "room", "currency")},
            "chip_value": Money(),
            "period": Period(),
            "filters": fields.DictField(),
            "two_person_off": fields.ListField(child=fields.DateField(), help_text="Days without two-person rules."),
            "rows": inline_serializer(f"{report.__name__}Row", _cells(columns), many=True),
            "totals": inline_serializer(f"{report.__name__}Totals", _cells(report.columns), help_text="Of every page."),
            "cursor": fields.IntegerField(allow_null=True, help_text="Pass it as `after` for the next page, if any."),
            "has_more": fields.BooleanField(),
        },
    )


def _cells(columns: list[Column]) -> dict[str, Any]:
    cells = {}
    for column in columns:
        cells[column.key] = CELLS[column.type](required=False, allow_null=True, help_text=column.label)
        if column.type == "chips":
            cells[f"{column.key}_money"] = Money(required=False, allow_null=True)
    return cells
