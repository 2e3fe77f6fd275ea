"""The Django admin, for configuration only. It writes through the services, and knows nothing of chips or cards."""

import re
from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import IntegerField, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLResolver

from casino.core.http.edit_forms import editing
from casino.core.http.outcomes import UNCHANGED
from casino.core.http.refusals import refusal_as_message
from casino.players.access import requires
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import ONLY, Room
from tables import services as tables
from tables.forms import form_field
from tables.models import Table

from .forms import AdminForm, RoomForm
from .services import change_room

M = TypeVar("M", bound=Room | Table)


class Site(admin.AdminSite):
    site_title = site_header = index_title = "Configuration"
    enable_nav_sidebar = False
    final_catch_all_view = False

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return requires(Can.MANAGE_SETTINGS)(super().admin_view(view, cacheable))

    def get_urls(self) -> list[Any]:
        """Without its own sign-in and password pages, which would be a way around the room's."""
        urls: list[Any] = super().get_urls()
        pages = [each for each in urls if getattr(each, "name", "") in ("index", "app_list", "jsi18n")]
        for page in pages:
            del page.callback.login_url
        return [each for each in urls if isinstance(each, URLResolver)] + pages


site = Site()


class ServiceAdmin(admin.ModelAdmin[M]):
    """Its `save` calls a service, which writes the staff log. Nothing is deleted here."""

    form: type[ModelForm[Any]] = AdminForm
    actions = None
    view_on_site = False
    can_add = True

    def save(self, actor: Player, row: M | None, values: dict[str, Any]) -> M:
        """`row` is None for a new one."""
        raise NotImplementedError

    def save_model(self, request: Any, obj: M, form: ModelForm[M], change: bool) -> None:
        saved = self.save(request.user, obj if change else None, form.cleaned_data)
        obj.pk, obj.is_repeat = saved.pk, saved.is_repeat

    def response_change(self, request: HttpRequest, obj: M) -> HttpResponse:
        if not obj.is_repeat:
            return super().response_change(request, obj)
        self.message_user(request, UNCHANGED)
        return redirect(request.path)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        pk = int(object_id) if object_id and re.fullmatch(r"[0-9]{1,15}", object_id) else None
        with refusal_as_message(request, prefix="Nothing was saved. "), editing(request, self.model, pk):
            return super().changeform_view(request, object_id, *args, **kwargs)
        return redirect(request.path)

    def get_urls(self) -> list[Any]:
        kept = ("_changelist", "_change", "_add") if self.can_add else ("_changelist", "_change")
        return [each for each in super().get_urls() if (each.name or "").endswith(kept)]

    def _allow(self, request: HttpRequest, obj: M | None = None) -> bool:
        return True  # the site admits only managers

    has_module_permission = has_view_permission = has_change_permission = _allow

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        """Amounts and percentages are typed as on the room's own pages."""
        if db_field.name in ("drops", "limit") or (isinstance(db_field, IntegerField) and not db_field.choices):
            return form_field(db_field)
        return super().formfield_for_dbfield(db_field, request, **options)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django filters a list by any column named in its address, which would spell out a table's state."""
        return False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.can_add

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def _leave_to_the_staff_log(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_addition = log_change = _leave_to_the_staff_log


@admin.register(Room, site=site)
class RoomAdmin(ServiceAdmin[Room]):
    form = RoomForm
    can_add = False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:room_room_change", ONLY)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Room:
        return Room.current()

    def save(self, actor: Player, row: Room | None, values: dict[str, Any]) -> Room:
        return change_room(actor=actor, **values)


@admin.register(Table, site=site)
class TableAdmin(ServiceAdmin[Table]):
    fields = [
        *("name", "game", "seats", "limit", "ante", "min_bet", "big_bet", "min_buy_in", "max_buy_in"),
        *("rake_basis_points", "rake_cap", "drops", "drop_before_draw"),
        *("turn_seconds", "time_bank_seconds", "pause_seconds", "private"),
    ]
    list_display = ["name", "game", "ante", "status"]
    search_fields = ["name"]
    ordering = ["name", "pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Table]:
        return Table.objects.filter(kind=Table.Kind.CASH).defer("state").order_by(*self.ordering)

    def save(self, actor: Player, row: Table | None, values: dict[str, Any]) -> Table:
        if row:
            return tables.change_table(table_id=row.pk, actor=actor, **values)
        return tables.open_table(actor=actor, **values)
