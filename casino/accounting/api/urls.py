from datetime import date

from django.urls import URLPattern, URLResolver, include, path, re_path, register_converter
from django.urls.converters import IntConverter
from rest_framework.routers import SimpleRouter

from casino.core.http import api_problems

from ..exports import EXPORTS
from ..reports import REPORTS
from .views import books, cage, credit, docs, key_pages, play, reports


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python, to_url = staticmethod(date.fromisoformat), staticmethod(str)


register_converter(IdConverter, "id")
register_converter(DayConverter, "day")

router = SimpleRouter(use_regex_path=False)
for prefix, endpoint in {
    "journal": books.Journal,
    "entries": books.Entries,
    "accounts": books.Accounts,
    "accounts/<id:id>/statement": books.AccountStatement,
    "days": books.Days,
    "players": cage.Players,
    "players/<id:id>/statement": books.PlayerStatement,
    "deposits": cage.Deposits,
    "withdrawals": cage.Withdrawals,
    "promotions": cage.Promotions,
    "adjustments": cage.Adjustments,
    "reversals": cage.Reversals,
    "receipts": cage.Receipts,
    "approvals": cage.Approvals,
    "shifts": cage.Shifts,
    "markers": credit.Markers,
    "marker-payments": credit.MarkerPayments,
    "write-offs": credit.WriteOffs,
    "settlements": credit.Settlements,
    "settlements/<id:id>/positions": credit.SettlementPositions,
    "settlements/<id:id>/payments": credit.SettlementPayments,
    "tables": play.Tables,
    "tables/<id:id>/hands": play.TableHands,
    "hands": play.Hands,
    "schedule": play.Schedule,
    "tournaments": play.Tournaments,
    "tournaments/<id:id>/entrants": play.Entrants,
    "payouts": play.Payouts,
    "seasons": play.Seasons,
    "seasons/<id:id>/payments": play.SeasonPayments,
}.items():
    router.register(prefix, endpoint, basename=endpoint.__name__.lower())

api: list[URLPattern | URLResolver] = [
    path("v1/room/", books.RoomDetails.as_view({"get": "retrieve"}), name="room"),
    path("v1/", include(router.urls)),
    path("v1/trial-balance/", reports.report_view(REPORTS["trial-balance"]), name="trial-balance"),
    *(
        path(f"v1/reports/{slug}/", reports.report_view(report), name=slug)
        for slug, report in REPORTS.items()
        if slug != "trial-balance"
    ),
    *(path(f"v1/exports/{slug}/", reports.export_view(slug), name=f"export-{slug}") for slug in EXPORTS),
    path("v1/exports/month-end/", reports.MonthEndPack.as_view({"get": "retrieve"}), name="export-month-end"),
    path("v1/schema/", docs.schema, name="schema"),
    path("v1/docs/", docs.reference, name="docs"),
    re_path("", api_problems.not_found, name="not-found"),
]
urlpatterns = [
    path("api/", include((api, "api"))),
    path("integrations/", key_pages.api_keys, name="api_keys"),
    path("integrations/keys/<id:key_id>/revoke/", key_pages.revoke_key, name="revoke_key"),
]
