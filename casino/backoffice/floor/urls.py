from django.urls import path

from casino.room.page_urls import BOOKS_PAGE, FLOOR_PAGE

from .views import actions, editing, reports, screen

urlpatterns = [
    path("floor/", screen.floor, name="floor"),
    path("floor/charts/", reports.charts, name="floor_charts"),
    path("floor/flags/", reports.flag_list, name="flags"),
    path(BOOKS_PAGE, reports.floor_books, name="floor_books"),
    path("floor/books/audit/", actions.ask_for_audit, name="ask_for_audit"),
    path("floor/announce/", editing.announce, name="announce"),
    path("floor/room/<slug:action>/", actions.room_action, name="room_action"),
    path("floor/tables/new/", editing.table_settings, name="open_table"),
    path(FLOOR_PAGE, screen.floor_table, name="floor_table"),
    path(f"{FLOOR_PAGE}settings/", editing.table_settings, name="edit_table"),
    path(f"{FLOOR_PAGE}announce/", editing.announce, name="announce_at_table"),
    path(f"{FLOOR_PAGE}<slug:action>/", actions.table_action, name="table_action"),
]
